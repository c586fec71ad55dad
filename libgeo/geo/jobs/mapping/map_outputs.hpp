#pragma once

#include "geo/io/output/class_map.hpp"
#include "geo/jobs/job.hpp"
#include "geo/learn/classification.hpp"
#include "geo/pipeline/cloud_count.hpp"
#include "geo/report/map_figure.hpp"

namespace geo::jobs {

/// A map of classes or of quantities, and the files that go with it. All but the map may be empty.
struct MapFiles {
  std::string map;
  std::string confidence;
  std::string distance;
  std::string probabilities;
  std::string deviations;
  std::string preview;
  io::RasterFormat format;
};

/// Writes those files. They are reserved first, and opened once the model is known.
class MapOutputs {
 public:
  MapOutputs(Job& job, const MapFiles& files, bool has_quantities = false);

  /// Makes `figure()` work.
  void keep_figure() { keep_figure_ = true; }

  /// What writing takes, beside the tiles.
  std::size_t held_bytes(const std::vector<Band>& bands, const Window& region) const;
  void open(const Classification& classification, const Grid& grid, const Window& region, const Settings& settings);
  void write(const Tile& tile);
  /// The files keep `warnings`.
  void finish(const std::vector<std::string>& warnings);

  const std::string& staged_map() const { return staged_.map; }
  Census census() const { return map_ ? map_->census() : Census(); }
  std::uint64_t pixels() const { return map_ ? map_->census().pixels() : estimated_pixels_; }
  const CloudCount& clouds() const { return clouds_; }
  /// Which is to be shown the scene's tiles; null unless the figure is kept.
  SceneThumbnail* scene_thumbnail() const { return scene_thumbnail_.get(); }
  /// The scene and the map, or else the quantities, once they are finished.
  MapFigure figure() const;

 private:
  bool has_picture() const { return keep_figure_ || !staged_.preview.empty(); }

  MapFiles staged_;
  bool keep_figure_ = false;
  Legend legend_;
  Grid grid_;  // of the map
  std::string scene_date_;
  CloudCount clouds_;
  std::uint64_t estimated_pixels_ = 0;
  std::unique_ptr<io::ClassMapWriter> map_;                       // null for quantities
  std::vector<std::pair<io::RasterWriter, std::size_t>> others_;  // each with its first band among the kernel's
  std::unique_ptr<Thumbnail> thumbnail_;
  std::unique_ptr<SceneThumbnail> scene_thumbnail_;
  std::vector<std::string> shown_bands_;
  std::unique_ptr<SceneThumbnail> quantity_thumbnail_;
  std::vector<std::string> quantities_;
};

}  // namespace geo::jobs
