#include "geo/search/short_tree.hpp"

#include <algorithm>
#include <atomic>

#include "geo/core/parallel.hpp"

namespace geo::cpu {
namespace {

using math::Metric;

constexpr int largest_code = 8191;
/// The rest of the codes are for pixels beyond the samples.
constexpr float usual_share = 0.6F;
/// Most leaves must be so many steps wide, on average over the features.
constexpr int least_leaf_steps = 32;
constexpr std::size_t leaves_per_task = 256;

template <int... Widths>
int padded_width(int features, std::integer_sequence<int, Widths...> /*widths*/) {
  for (const int width : {Widths...}) {
    if (width >= features) return width;
  }
  return 0;
}

std::int32_t word_of(int low, int high) {
  return static_cast<std::int32_t>(static_cast<std::uint32_t>(high) << 16 | static_cast<std::uint16_t>(low));
}

class Coder {
 public:
  Coder(const math::TreeView& tree, Metric metric, ShortTree& coded)
      : tree_(tree),
        coded_(coded),
        manhattan_(metric == Metric::manhattan),
        words_(ShortTree::words_for(metric, coded.width)) {}

  std::size_t node_words() const { return static_cast<std::size_t>(words_) * (manhattan_ ? 2 : 4); }
  std::size_t leaf_words() const {
    return static_cast<std::size_t>(words_ + 1) * tree_.leaf_size / (manhattan_ ? 2 : 1);
  }

  void code_node(int node) const {
    const auto edge = [&](int feature, int index) { return code(tree_.boxes_of(node) + index, feature, 4); };
    std::int32_t* to = &coded_.boxes[node * node_words()];
    for (int word = 0; word < words_; ++word) {
      for (int index = 0; index < (manhattan_ ? 2 : 4); ++index) {
        *to++ = manhattan_ ? word_of(edge(word, index), edge(word, index + 2))
                           : word_of(edge(2 * word, index), edge(2 * word + 1, index));
      }
    }
  }

  /// Returns whether the leaf is wide enough.
  bool code_leaf(int leaf) const {
    const int size = tree_.leaf_size;
    std::vector<int> codes(static_cast<std::size_t>(2) * words_ * size);  // [feature][slot]
    std::vector<int> terms(size);
    int steps = 0;
    for (int feature = 0; feature < tree_.width; ++feature) {
      const std::span row(&codes[feature * size], size);
      for (int slot = 0; slot < size; ++slot) {
        row[slot] = code(tree_.values_of(leaf) + slot, feature, size);
        terms[slot] += manhattan_ ? row[slot] : row[slot] * row[slot];
      }
      steps += std::ranges::max(row) - std::ranges::min(row);
    }
    std::int32_t* to = &coded_.leaves[leaf * leaf_words()];
    if (manhattan_) {
      for (int at = 0; at < words_ * size; at += 2) *to++ = word_of(codes[at], codes[at + 1]);
      for (int slot = 0; slot < size; slot += 2) *to++ = word_of(-(terms[slot] + 1) / 2, -(terms[slot + 1] + 1) / 2);
    } else {
      for (int at = 0; at < 2 * words_ * size; at += 2 * size) {
        for (int slot = 0; slot < size; ++slot) *to++ = word_of(-2 * codes[at + slot], -2 * codes[at + size + slot]);
      }
      std::ranges::copy(terms, to);
    }
    return steps >= least_leaf_steps * tree_.width;
  }

 private:
  /// Of a feature in an array whose features lie `stride` apart. A greater value never has a lesser code.
  int code(const float* values, int feature, int stride) const {
    if (feature >= tree_.width) return 0;
    const float position = (values[feature * stride] - coded_.origins[feature]) * coded_.scale;
    return static_cast<int>(math::clamped<float>(position, 0, coded_.largest) + 0.5F);  // NOLINT(*-roundings)
  }

  math::TreeView tree_;
  ShortTree& coded_;
  bool manhattan_;
  int words_;
};

}  // namespace

std::optional<ShortTree> build_short_tree(const Matrix& samples, const Tree& tree, Metric metric) {
  const int width = padded_width(samples.columns, ShortWidths());
  if (width == 0) return std::nullopt;
  const int fitting = static_cast<int>(ShortTree::largest_sum(Metric::manhattan)) / width;
  const auto largest = static_cast<float>(std::min(largest_code, fitting));
  ShortTree coded{code_range(samples, largest, usual_share), width, largest};
  const Coder coder(tree.view(), metric, coded);
  coded.boxes.resize(tree.nodes.size() * coder.node_words());
  coded.leaves.resize(tree.leaves * coder.leaf_words());
  std::atomic<int> wide_leaves = 0;
  parallel_ranges(tree.leaves, leaves_per_task, [&](std::size_t begin, std::size_t end) {
    for (auto index = static_cast<int>(begin); index < static_cast<int>(end); ++index) {
      if (index < std::ssize(tree.nodes)) coder.code_node(index);
      if (coder.code_leaf(index)) ++wide_leaves;
    }
  });
  if (2 * wide_leaves < tree.leaves) return std::nullopt;
  return coded;
}

}  // namespace geo::cpu
