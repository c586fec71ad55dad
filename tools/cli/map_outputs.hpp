#pragma once

#include "context.hpp"
#include "geo/io/output/class_map.hpp"
#include "geo/learn/classification.hpp"
#include "geo/pipeline/thumbnail.hpp"

namespace landsift {

namespace opt {

inline const Option confidence{.name = "confidence",
                               .kind = Kind::raster_output,
                               .value_name = "FILE",
                               .help = "Write the winning class's share of the vote, or its probability"};
inline const Option probabilities{.name = "probabilities",
                                  .kind = Kind::raster_output,
                                  .value_name = "FILE",
                                  .help = "Write the same for each class, a band for each"};
inline const Option distance{
    .name = "distance",
    .kind = Kind::raster_output,
    .value_name = "FILE",
    .help = "Write the distance to the nearest sample, or to the winning class, after --scale"};
inline const Option preview{.name = "preview",
                            .kind = Kind::file_output,
                            .value_name = "FILE.png",
                            .help = "Write a picture of the map with its legend"};

}  // namespace opt

/// The map of a classification and the files that go with it. They are reserved first, and opened once the
/// model is known.
class MapOutputs {
 public:
  MapOutputs(Context& context, const std::string& map_path);

  /// `keep_thumbnail` makes `picture()` work although there is no preview.
  void open(const geo::Classification& job, const geo::Grid& grid, const geo::Window& region, const Settings& settings,
            bool keep_thumbnail);
  void write(const geo::Tile& tile);
  void finish();

  const std::string& staged_map() const { return map_path_; }
  const geo::Census& census() const { return map_->census(); }
  geo::Picture picture() const { return thumbnail_->paint(legend_); }

 private:
  struct Extra {
    const Option* option;
    std::string path;
    std::size_t first_band = 0;
    std::unique_ptr<geo::io::RasterWriter> writer;
  };

  geo::io::RasterFormat format_;
  std::string map_path_;
  std::string preview_path_;
  std::vector<Extra> extras_;  // in the order of the kernel's bands
  geo::Legend legend_;
  std::unique_ptr<geo::io::ClassMapWriter> map_;
  std::unique_ptr<geo::Thumbnail> thumbnail_;
};

}  // namespace landsift
