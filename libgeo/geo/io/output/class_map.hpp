#pragma once

#include "geo/core/labels.hpp"
#include "geo/core/training_marks.hpp"
#include "geo/io/output/raster_writer.hpp"
#include "geo/maps/census.hpp"

namespace geo::io {

/// Writes a class map with all that a GIS needs to show it: a colour table, names, an attribute table and a style.
class ClassMapWriter {
 public:
  ClassMapWriter(const std::string& path, RasterLayout layout, const RasterFormat& format,
                 const TrainingMarks& training_marks = {});

  void write(const Tile& tile);
  void finish(const std::vector<std::string>& warnings);

  const Census& census() const { return census_; }

 private:
  std::string path_;
  Legend legend_;
  Census census_;
  RasterWriter raster_;
};

/// Those that `ClassMapWriter` stored in the map, if it wrote it.
TrainingMarks read_training_marks(const std::string& path);

/// Puts them in a map's metadata, and takes out any training positions.
void set_training_marks(Metadata& metadata, const TrainingMarks& marks);

/// The item of a map's metadata that has the date of its scene, or the first and the last of a series.
inline constexpr const char* scene_date_key = "LANDSIFT_SCENE_DATE";
/// Empty if the map does not say.
std::string read_scene_date(const std::string& path);

/// Those of the run that wrote it.
std::vector<std::string> read_warnings(const std::string& path);

/// Empty if it was not landsift, and none if there is no such raster.
std::optional<std::string> command_that_wrote(const std::string& path);

}  // namespace geo::io
