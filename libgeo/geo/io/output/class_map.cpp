#include "geo/io/output/class_map.hpp"

#include <cmath>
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

constexpr const char* training_marks_key = "LANDSIFT_TRAINING_HASHES";
/// Where maps of model formats up to 6 have the positions themselves.
constexpr const char* training_points_key = "LANDSIFT_WITNESSES";

RasterLayout with_training_marks(RasterLayout layout, const TrainingMarks& marks) {
  set_training_marks(layout.metadata, marks);
  return layout;
}

TrainingMarks hash_training_points(const RasterFile& map) {
  constexpr std::uint64_t usual_labelled = 100'000;
  std::istringstream text(map.metadata(training_points_key));
  std::vector<TrainingPoint> points;
  for (TrainingPoint point; text >> point.position.x >> point.position.y >> point.id;) points.push_back(point);
  const double pixel_area = std::abs(map.info().grid.transform.value_or(Affine{}).determinant());
  return TrainingMarks::of(points, std::sqrt(pixel_area), usual_labelled);
}

/// The areas of the file's own pixels, at their place in the whole grid.
PixelAreas areas_for(const RasterLayout& layout) {
  PixelAreas areas = pixel_areas(layout.grid.crop(layout.region));
  areas.region = layout.region;
  return areas;
}

}  // namespace

ClassMapWriter::ClassMapWriter(const std::string& path, RasterLayout layout, const RasterFormat& format,
                               const TrainingMarks& training_marks)
    : path_(path),
      legend_(layout.legend),
      census_(areas_for(layout)),
      raster_(path, with_training_marks(std::move(layout), training_marks), format) {}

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
  write_bytes(std::filesystem::path(path_).replace_extension(".qml").string(), to_qml(legend_));
}

TrainingMarks read_training_marks(const std::string& path) {
  const RasterFile map(path);
  std::istringstream text(map.metadata(training_marks_key));
  TrainingMarks marks;
  if (!(text >> marks.cell >> marks.bits)) return hash_training_points(map);
  if (!(marks.cell > 0) || marks.bits < 1 || marks.bits > TrainingMarks::most_bits) return {};
  for (TrainingMarks::Mark mark; text >> std::hex >> mark.hash >> std::dec >> mark.id;) marks.marks.push_back(mark);
  std::ranges::sort(marks.marks);
  return marks;
}

void set_training_marks(Metadata& metadata, const TrainingMarks& marks) {
  metadata.erase(training_points_key);
  if (!marks.marks.empty()) metadata[training_marks_key] = marks.text();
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
