#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "geo/features/step.hpp"

namespace geo {

/// A scene with further rasters beside it, and without what some masks hide.
class ExtendedSource final : public Step {
 public:
  /// A raster on the scene's grid, and the names that its bands are to have.
  struct Extra {
    std::unique_ptr<RasterSource> source;
    std::vector<std::string> names;
    StepSettings settings;  ///< the option that asks for it
  };
  /// Clears `valid` in a tile without bands.
  using Hide = std::function<void(Tile&)>;

  /// The bands of `extras` come after the scene's, as floats in physical units. `hide` takes `hiding_bytes` a pixel.
  ExtendedSource(std::unique_ptr<RasterSource> scene, std::vector<Extra> extras, Hide hide, std::size_t hiding_bytes,
                 Gaps gaps);

  Tile read_where(const Tile& wanted) const override;
  StepRecord describe() const override;

  /// Also of an extra that lacks over 1% of the valid pixels that were read since the last report.
  void report(Warnings& warnings) const override;
  void exchange(Findings& findings) const override;

  /// Makes such an extra an `InputError`: now, if these windows show it, and else after a pass over the whole scene.
  void refuse_partial_extras(const std::vector<Window>& windows);

 private:
  /// Of the pixels that were read.
  struct Coverage {
    std::size_t wanted = 0;
    std::size_t valid = 0;             ///< in the scene
    std::vector<std::size_t> lacking;  ///< of those, in each extra
  };

  Coverage take_coverage() const;
  /// Empty unless the extra lacks more than `share`.
  std::string describe_lack(const Coverage& coverage, std::size_t extra, double share) const;
  void refuse_lack(const Coverage& coverage, double share) const;

  std::unique_ptr<RasterSource> scene_;
  std::vector<Extra> extras_;
  Hide hide_;
  Gaps gaps_;
  bool refuses_partial_ = false;
  mutable std::mutex mutex_;
  mutable Coverage coverage_;
};

/// Some of a source's bands, in the order of `positions`.
class SelectedBands final : public Step {
 public:
  SelectedBands(std::unique_ptr<RasterSource> source, std::vector<int> positions);

  Tile read_where(const Tile& wanted) const override;
  void report(Warnings& warnings) const override { source_->report(warnings); }
  void exchange(Findings& findings) const override { source_->exchange(findings); }
  StepRecord describe() const override { return source_->describe(); }

 private:
  std::unique_ptr<RasterSource> source_;
  std::vector<int> positions_;
};

}  // namespace geo
