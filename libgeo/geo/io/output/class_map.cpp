#include "geo/io/output/class_map.hpp"

#include <filesystem>
#include <sstream>

#include "geo/core/error.hpp"
#include "geo/io/crs.hpp"
#include "geo/io/legends/band_legend.hpp"
#include "geo/io/legends/qgis_style.hpp"
#include "geo/io/raster/raster_file.hpp"
#include "geo/io/text_file.hpp"

namespace geo::io {
namespace {

constexpr const char* training_points_key = "LANDSIFT_WITNESSES";

RasterLayout with_training_points(RasterLayout layout, std::span<const TrainingPoint> training_points) {
  for (const TrainingPoint& training_point : training_points) {
    layout.metadata[training_points_key] +=
        fmt::format("{:.10g} {:.10g} {} ", training_point.position.x, training_point.position.y, training_point.id);
  }
  return layout;
}

/// The areas of the file's own pixels, at their place in the whole grid.
PixelAreas areas_for(const RasterLayout& layout) {
  PixelAreas areas = pixel_areas(layout.grid.crop(layout.region));
  areas.region = layout.region;
  return areas;
}

}  // namespace

ClassMapWriter::ClassMapWriter(const std::string& path, RasterLayout layout, const RasterFormat& format,
                               std::span<const TrainingPoint> training_points)
    : path_(path),
      legend_(layout.legend),
      census_(areas_for(layout)),
      raster_(path, with_training_points(std::move(layout), training_points), format) {}

void ClassMapWriter::write(const Tile& tile) {
  raster_.write(tile);
  census_.add(tile);
}

void ClassMapWriter::finish(const std::vector<std::string>& warnings) {
  raster_.finish(warnings);
  // Opened for reading, the file stays as it is, and the table goes to its sidecar on closing. GDAL only warns if
  // that fails, so the sidecar is read back.
  const auto first_band = [](const Dataset& dataset) { return GDALGetRasterBand(dataset.get(), 1); };
  attach_class_table(first_band(open_dataset(path_, GDAL_OF_RASTER)), legend_, census_);
  if (!GDALGetDefaultRAT(first_band(open_dataset(path_, GDAL_OF_RASTER)))) {
    throw OutputError("cannot write {}.aux.xml; is the disk full?", std::filesystem::path(path_).filename().string());
  }
  write_bytes(std::filesystem::path(path_).replace_extension(".qml"), to_qml(legend_));
}

std::vector<TrainingPoint> read_training_points(const std::string& path) {
  std::istringstream text(RasterFile(path).metadata(training_points_key));
  std::vector<TrainingPoint> training_points;
  for (TrainingPoint training_point;
       text >> training_point.position.x >> training_point.position.y >> training_point.id;)
    training_points.push_back(training_point);
  return training_points;
}

std::string read_scene_date(const std::string& path) { return RasterFile(path).metadata(scene_date_key); }

std::vector<std::string> read_warnings(const std::string& path) {
  return split(RasterFile(path).metadata(warnings_key), "\n");
}

std::optional<std::string> command_that_wrote(const std::string& path) try {
  if (!std::filesystem::is_regular_file(path)) return std::nullopt;
  return RasterFile(path).metadata("LANDSIFT_COMMAND");
} catch (const InputError&) {
  return std::nullopt;
}

}  // namespace geo::io
