#pragma once

#include <functional>
#include <memory>

#include "geo/scene/derived_source.hpp"

namespace geo {

/// A scene with further rasters beside it, and without what some masks hide.
class ExtendedSource final : public DerivedSource {
 public:
  /// A raster on the scene's grid, and the names that its bands are to have.
  struct Extra {
    std::unique_ptr<RasterSource> source;
    std::vector<std::string> names;
  };
  /// Clears `valid` in a tile without bands.
  using Hide = std::function<void(Tile&)>;

  /// The bands of `extras` come after the scene's, as floats in physical units. `hide` takes `hiding_bytes` a pixel.
  ExtendedSource(std::unique_ptr<RasterSource> scene, std::vector<Extra> extras, Hide hide, std::size_t hiding_bytes,
                 Gaps gaps);

  Tile read_where(const Tile& wanted) const override;
  void report(Warnings& warnings) const override;

 private:
  std::unique_ptr<RasterSource> scene_;
  std::vector<Extra> extras_;
  Hide hide_;
  Gaps gaps_;
};

/// Some of a source's bands, in the order of `positions`.
class SelectedBands final : public DerivedSource {
 public:
  SelectedBands(std::unique_ptr<RasterSource> source, std::vector<int> positions);

  Tile read_where(const Tile& wanted) const override;
  void report(Warnings& warnings) const override { source_->report(warnings); }

 private:
  std::unique_ptr<RasterSource> source_;
  std::vector<int> positions_;
};

}  // namespace geo
