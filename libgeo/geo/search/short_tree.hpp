#pragma once

#include <optional>
#include <utility>

#include "geo/math/neighbour.hpp"
#include "geo/search/code_range.hpp"
#include "geo/search/tree.hpp"

namespace geo::cpu {

/// The numbers of features for which the 16-bit search is compiled. Others are padded with zeros.
using ShortWidths = std::integer_sequence<int, 4, 6, 7, 10, 13, 16>;

/// A tree's boxes and samples as 16-bit codes, two to a word. For Euclidean those are two features. For Manhattan they
/// are one feature of two children or of two slots.
struct ShortTree : CodeRange {
  int width = 0;
  float largest = 0;  ///< code
  /// [node][word][low, high]; for Euclidean [node][word][child][low, high].
  Buffer<std::int32_t> boxes;
  /// [leaf][word, then a term][slot]. Manhattan: the codes b, then −Σ b / 2. Euclidean: −2 b, then Σ b².
  Buffer<std::int32_t> leaves;

  static constexpr int words_for(math::Metric metric, int width) {
    return metric == math::Metric::manhattan ? width : (width + 1) / 2;
  }
  /// No sum between codes is larger.
  static constexpr float largest_sum(math::Metric metric) { return metric == math::Metric::manhattan ? 65'000 : 1e9F; }
};

/// None if there are too many features, or if the steps would be coarse beside the tree's leaves.
std::optional<ShortTree> build_short_tree(const Matrix& samples, const Tree& tree, math::Metric metric);

}  // namespace geo::cpu
