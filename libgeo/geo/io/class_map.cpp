#include "geo/io/class_map.hpp"

#include <filesystem>
#include <sstream>

#include "geo/core/error.hpp"
#include "geo/io/band_legend.hpp"
#include "geo/io/crs.hpp"
#include "geo/io/legend_file.hpp"
#include "geo/io/raster_file.hpp"
#include "geo/io/text_file.hpp"

namespace geo::io {
namespace {

constexpr const char* witnesses_key = "LANDSIFT_WITNESSES";

RasterLayout with_witnesses(RasterLayout layout, std::span<const Witness> witnesses) {
  for (const Witness& witness : witnesses) {
    layout.metadata[witnesses_key] +=
        fmt::format("{:.10g} {:.10g} {} ", witness.position.x, witness.position.y, witness.id);
  }
  return layout;
}

/// The areas of the file's own rows, at their place in the whole grid.
PixelAreas areas_for(const RasterLayout& layout) {
  PixelAreas areas = pixel_areas(layout.grid.crop(layout.region));
  if (!areas.empty()) areas.insert(areas.begin(), layout.region.row, 0);
  return areas;
}

}  // namespace

ClassMapWriter::ClassMapWriter(const std::string& path, RasterLayout layout, const RasterFormat& format,
                               std::span<const Witness> witnesses)
    : path_(path),
      legend_(layout.legend),
      census_(areas_for(layout)),
      raster_(path, with_witnesses(std::move(layout), witnesses), format) {}

void ClassMapWriter::write(const Tile& tile) {
  raster_.write(tile);
  census_.add(tile);
}

void ClassMapWriter::finish() {
  raster_.finish();
  // Opened for reading, the file stays as it is, and the table goes to its sidecar on closing. GDAL only warns if
  // that fails, so the sidecar is read back.
  const auto first_band = [](const Dataset& dataset) { return GDALGetRasterBand(dataset.get(), 1); };
  attach_class_table(first_band(open_dataset(path_, GDAL_OF_RASTER)), legend_, census_);
  if (!GDALGetDefaultRAT(first_band(open_dataset(path_, GDAL_OF_RASTER)))) {
    throw OutputError("cannot write {}.aux.xml; is the disk full?", std::filesystem::path(path_).filename().string());
  }
  write_bytes(std::filesystem::path(path_).replace_extension(".qml"), to_qml(legend_));
}

std::vector<Witness> read_witnesses(const std::string& path) {
  std::istringstream text(RasterFile(path).metadata(witnesses_key));
  std::vector<Witness> witnesses;
  for (Witness witness; text >> witness.position.x >> witness.position.y >> witness.id;) witnesses.push_back(witness);
  return witnesses;
}

std::string command_that_wrote(const std::string& path) { return RasterFile(path).metadata("LANDSIFT_COMMAND"); }

}  // namespace geo::io
