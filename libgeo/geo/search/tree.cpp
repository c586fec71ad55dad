#include "geo/search/tree.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "geo/core/parallel.hpp"
#include "geo/core/random.hpp"
#include "geo/core/window.hpp"
#include "geo/math/neighbour.hpp"

namespace geo {
namespace {

constexpr int most_side_bits = 8;
constexpr int leaves_worth_a_task = 128;

class TreeBuilder {
 public:
  TreeBuilder(const Matrix& samples, const std::vector<std::uint32_t>& eligible, Tree& tree)
      : samples_(samples), tree_(tree), order_(eligible.size()) {
    for (std::size_t i = 0; i < eligible.size(); ++i) order_[i].sample = eligible[i];
  }

  /// Builds the subtree over leaves [first, end). Its box goes to `box`, laid out as in `TreeView::boxes`.
  math::NodeRef build(int first, int end, float* box) {
    if (end - first == 1) {
      fill_leaf(first, box);
      return ~first;
    }
    const int middle = (first + end) / 2;
    const math::NodeRef ref = middle - 1;
    math::TreeNode& node = tree_.nodes[ref];
    split(node, first, middle, end);

    float* children = tree_.boxes.data() + static_cast<std::size_t>(ref) * tree_.shape.width * 4;
    const auto build_child = [&](std::size_t side) {
      node.child[side] = side == 0 ? build(first, middle, children) : build(middle, end, children + 2);
    };
    if (end - first >= leaves_worth_a_task) {
      parallel_each(2, build_child);
    } else {
      build_child(0);
      build_child(1);
    }
    for (int at = 0; at < tree_.shape.width * 4; at += 4) {
      box[at] = std::min(children[at], children[at + 2]);
      box[at + 1] = std::max(children[at + 1], children[at + 3]);
    }
    return ref;
  }

  void fill_leaf(int leaf, float* box) {
    const int size = tree_.shape.leaf_size;
    const std::span<const Entry> entries = entries_of(leaf, leaf + 1);
    const int used = static_cast<int>(entries.size());
    for (int slot = 0; slot < size; ++slot) {
      tree_.samples[start_of(leaf) + slot] = slot < used ? entries[slot].sample : math::no_sample;
    }
    float* values = tree_.values.data() + start_of(leaf) * tree_.shape.width;
    for (int feature = 0; feature < tree_.shape.width; ++feature, values += size, box += 4) {
      for (int slot = 0; slot < used; ++slot) {
        values[slot] = feature < samples_.columns ? samples_.row(entries[slot].sample)[feature] : 0;
      }
      std::fill(values + used, values + size, HUGE_VALF);
      box[0] = *std::min_element(values, values + used);
      box[1] = *std::max_element(values, values + used);
      if (feature < tree_.side_bits) {
        tree_.centres[static_cast<std::size_t>(leaf) * tree_.side_bits + feature] =
            std::accumulate(values, values + used, 0.0F) / static_cast<float>(used);
      }
    }
  }

 private:
  struct Entry {
    float value;
    std::uint32_t sample;
  };

  std::size_t start_of(int leaf) const { return static_cast<std::size_t>(leaf) * tree_.shape.leaf_size; }

  std::span<Entry> entries_of(int first, int end) {
    return {order_.data() + start_of(first), order_.data() + std::min(start_of(end), order_.size())};
  }

  /// Estimated from a few hundred samples: any axis gives the same neighbours.
  int widest_axis(std::span<const Entry> entries) const {
    std::vector<double> sums(samples_.columns);
    std::vector<double> squares(samples_.columns);
    const float* origin = samples_.row(entries[0].sample);
    double count = 0;
    for (std::size_t i = 0; i < entries.size(); i += entries.size() / 256 + 1, ++count) {
      const float* row = samples_.row(entries[i].sample);
      for (int axis = 0; axis < samples_.columns; ++axis) {
        const double value = row[axis] - origin[axis];
        sums[axis] += value;
        squares[axis] += value * value;
      }
    }
    for (int axis = 0; axis < samples_.columns; ++axis) squares[axis] -= sums[axis] * sums[axis] / count;
    return static_cast<int>(std::ranges::max_element(squares) - squares.begin());
  }

  void split(math::TreeNode& node, int first, int middle, int end) {
    const std::span<Entry> entries = entries_of(first, end);
    node.axis = widest_axis(entries);
    for (Entry& entry : entries) entry.value = samples_.row(entry.sample)[node.axis];
    const auto median = entries.begin() + static_cast<std::ptrdiff_t>(start_of(middle - first));
    std::ranges::nth_element(entries, median, {}, &Entry::value);
    node.split = median->value;
  }

  const Matrix& samples_;
  Tree& tree_;
  Buffer<Entry> order_;
};

}  // namespace

std::vector<std::uint32_t> eligible_samples(const Matrix& samples, int k) {
  Buffer<std::uint64_t> hashes(samples.rows);
  parallel_ranges(samples.rows, 16384, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      std::uint64_t hash = 0;
      for (int i = 0; i < samples.columns; ++i)
        hash = std::rotl(hash * 0x100000001b3, 7) + math::bits_of(samples.row(row)[i]);
      hashes[row] = random_rank(0, hash);
    }
  });

  // Open addressing: std::unordered_map takes six times as long, 80 ms for 249,000 samples.
  struct Slot {
    std::uint32_t first = 0;
    int copies = 0;
  };
  std::vector<Slot> table(std::bit_ceil(samples.rows * 2));
  const std::size_t mask = table.size() - 1;
  const auto same = [&](std::size_t a, std::size_t b) {
    return hashes[a] == hashes[b] && std::equal(samples.row(a), samples.row(a + 1), samples.row(b));
  };
  std::vector<std::uint32_t> eligible;
  eligible.reserve(samples.rows);
  for (std::uint32_t row = 0; row < samples.rows; ++row) {
    std::size_t at = hashes[row] & mask;
    while (table[at].copies > 0 && !same(table[at].first, row)) at = (at + 1) & mask;
    if (table[at].copies == 0) table[at].first = row;
    if (++table[at].copies <= k) eligible.push_back(row);
  }
  return eligible;
}

Tree build_tree(const Matrix& samples, int k, const TreeShape& shape) {
  const std::vector<std::uint32_t> eligible = eligible_samples(samples, k);
  Tree tree{.shape = shape,
            .leaves = divide_up(static_cast<int>(eligible.size()), shape.leaf_size),
            .side_bits = std::min(samples.columns, most_side_bits)};
  const std::size_t leaves = tree.leaves;
  tree.values.resize(leaves * shape.leaf_size * shape.width);
  tree.samples.resize(leaves * shape.leaf_size);
  tree.centres.resize(leaves * tree.side_bits);

  TreeBuilder builder(samples, eligible, tree);
  std::vector<float> box(static_cast<std::size_t>(shape.width) * 4);
  if (shape.sorted) {
    tree.nodes.resize(leaves - 1);
    tree.boxes.resize((leaves - 1) * box.size());
    tree.root = builder.build(0, tree.leaves, box.data());
  } else {
    for (int leaf = 0; leaf < tree.leaves; ++leaf) builder.fill_leaf(leaf, box.data());
  }
  return tree;
}

}  // namespace geo
