#pragma once

#include "geo/io/output/class_map.hpp"
#include "geo/jobs/job.hpp"
#include "geo/learn/classification.hpp"
#include "geo/pipeline/cloud_count.hpp"
#include "geo/pipeline/thumbnail.hpp"

namespace geo::jobs {

/// A class map and the files that go with it. All but the map may be empty.
struct MapFiles {
  std::string map;
  std::string confidence;
  std::string distance;
  std::string probabilities;
  std::string preview;
  io::RasterFormat format;
};

/// Writes those files. They are reserved first, and opened once the model is known.
class MapOutputs {
 public:
  MapOutputs(Job& job, const MapFiles& files);

  /// Makes `picture()` work although there is no preview.
  void keep_picture() { keep_picture_ = true; }

  /// What writing takes, beside the tiles.
  std::size_t held_bytes(const Classification& classification, const Window& region) const;
  void open(const Classification& classification, const Grid& grid, const Window& region, const Settings& settings);
  void write(const Tile& tile);
  void finish();

  const std::string& staged_map() const { return staged_.map; }
  const Census& census() const { return map_->census(); }
  const CloudCount& clouds() const { return clouds_; }
  Picture picture() const { return north_up(thumbnail_->paint(legend_), grid_); }

 private:
  MapFiles staged_;
  bool keep_picture_;
  Legend legend_;
  Grid grid_;
  CloudCount clouds_;
  std::unique_ptr<io::ClassMapWriter> map_;
  std::vector<std::pair<io::RasterWriter, std::size_t>> others_;  // each with its first band among the kernel's
  std::unique_ptr<Thumbnail> thumbnail_;
};

}  // namespace geo::jobs
