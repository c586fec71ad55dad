#pragma once

#include <mutex>

#include "geo/core/error.hpp"
#include "geo/core/raster.hpp"
#include "geo/learn/model.hpp"

namespace geo {

struct OfferedBands {
  std::string scene;
  std::vector<std::string> names;  ///< of all its bands
  std::vector<int> usable;         ///< the positions that the user chose, or else all but alpha
  bool chosen_by_user = false;
};

/// The position of the band that stands for each of the model's: by name if the scene has them all, else by position.
std::vector<int> match_bands(const Model& model, const std::string& model_name, const OfferedBands& offered,
                             Warnings& warnings);

/// Passes a scene through, and notes from a lattice of its pixels whether they are like the model's samples.
class RangeWatch final : public RasterSource {
 public:
  RangeWatch(const RasterSource& scene, const Window& region, const Model& model);

  const RasterInfo& info() const override { return scene_.info(); }
  Tile read(const Window& window) const override;

  /// Names the bands whose values lie far from the training data, with both ranges.
  void report(Warnings& warnings) const;

 private:
  const RasterSource& scene_;
  const Model& model_;
  int step_;
  mutable std::mutex mutex_;
  mutable std::vector<std::vector<double>> seen_;  // for each band, in physical units
};

}  // namespace geo
