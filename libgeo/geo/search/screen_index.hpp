#pragma once

#include <vector>

#include "geo/math/screen.hpp"
#include "geo/search/code_range.hpp"

namespace geo {

/// Owns the arrays of a `math::ScreenView`.
struct ScreenIndex : CodeRange {
  struct Blocks {
    int points = 0;
    Buffer<std::uint32_t> codes;
    Buffer<std::int32_t> terms;
  };

  int words = 0;
  float rounding = 0;
  Blocks samples;
  Blocks centres;
  std::vector<float> radii;
  std::vector<std::uint32_t> rows;
  std::vector<math::FeatureGroup> groups;  ///< none unless outlines pay
  Blocks outlines;

  /// Whether the steps are too coarse to tell near samples apart. The samples then vary in few features, as when one
  /// has a far larger unit than the rest, and there the kd-tree prunes well.
  bool is_coarse() const;

  /// `place` gives the address at which each array will be read. `values` are the samples that it was built from.
  template <class Place>
  math::ScreenView view(const Matrix& values, Place place) const {
    const auto blocks = [&](const Blocks& coded, int its_words) {
      return math::CodeBlocks{coded.points, its_words, place(coded.codes), place(coded.terms)};
    };
    const math::Coding coding{static_cast<int>(origins.size()), scale, place(origins)};
    math::ScreenView screen{coding,       rounding,    blocks(samples, words), blocks(centres, words),
                            place(radii), place(rows), place(values.values),   values.columns};
    if (groups.empty()) return screen;
    screen.groups = place(groups);
    screen.outlines = blocks(outlines, static_cast<int>(groups.size()) / 4);
    return screen;
  }
  math::ScreenView view(const Matrix& values) const {
    return view(values, [](const auto& array) { return array.data(); });
  }
};

/// An index that serves searches for up to `k` neighbours.
ScreenIndex build_screen_index(const Matrix& samples, math::Metric metric, int k, math::CodeLayout layout);

}  // namespace geo
