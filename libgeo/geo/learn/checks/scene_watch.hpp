#pragma once

#include <mutex>

#include "geo/core/error.hpp"
#include "geo/core/raster.hpp"
#include "geo/learn/model.hpp"
#include "geo/pipeline/thumbnail.hpp"

namespace geo {

/// Passes a scene through, and keeps a lattice of its pixels, to tell whether the map of it can be trusted.
class SceneWatch final : public RasterSource {
 public:
  /// A `thumbnail` is shown the tiles too.
  SceneWatch(const RasterSource& scene, const Window& region, SceneThumbnail* thumbnail = nullptr);

  const RasterInfo& info() const override { return scene_.info(); }
  Tile read(const Window& window) const override;
  /// Also of a fill value that covers much of the scene.
  void report(Warnings& warnings) const override;
  void exchange(Findings& findings) const override;

  /// Warns if the pixels are unlike the model's samples. With `may_refuse`, those that are out of range are an
  /// `InputError`.
  void compare(const Model& model, bool may_refuse, Warnings& warnings) const;

 private:
  Matrix pixels() const;

  const RasterSource& scene_;
  SceneThumbnail* thumbnail_;
  int step_;
  mutable std::mutex mutex_;
  mutable std::map<std::pair<int, int>, std::vector<float>> seen_;  // by position, since tiles may overlap
};

/// Warns if many rows of `pixels` have one value in all of the first `bands` columns. `whole` names the rows, as in
/// "the samples of a.tif".
void warn_of_fill(const Matrix& pixels, std::size_t bands, const std::string& whole, Warnings& warnings);

}  // namespace geo
