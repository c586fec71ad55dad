#include "geo/search/cpu_search.hpp"

#include <algorithm>
#include <numeric>

#include "geo/core/parallel.hpp"
#include "geo/core/radix_sort.hpp"
#include "geo/search/nanoflann_search.hpp"
#include "geo/search/packet_walk.hpp"
#include "geo/search/tree.hpp"

namespace geo::cpu {
namespace {

/// Gives each of `count` pixels its packet key. Several descend the tree at once, to hide its load latency.
void add_keys(const math::TreeView& tree, const Matrix& pixels, std::size_t first, int count, PacketEntry* entries) {
  constexpr int group = 16;
  for (int start = 0; start < count; start += group) {
    const int size = std::min(group, count - start);
    math::NodeRef refs[group];
    std::fill_n(refs, group, tree.root);
    for (bool descending = tree.root >= 0; descending;) {
      descending = false;
      for (int i = 0; i < size; ++i) {
        const math::NodeRef next = tree.step(std::max(refs[i], 0), pixels.row(first + start + i));
        refs[i] = refs[i] < 0 ? refs[i] : next;
        descending |= refs[i] >= 0;
      }
    }
    for (int i = 0; i < size; ++i) {
      entries[start + i] |= PacketEntry{tree.packet_key(~refs[i], pixels.row(first + start + i))} << 32;
    }
  }
}

/// Packets, and brute force, which is the same without the sorting and the boxes.
class PacketSearch final : public Search {
 public:
  PacketSearch(const Matrix& samples, const SearchSpec& spec)
      : Search(spec),
        tree_(build_tree(samples, spec.k, {packet_leaf_size, samples.columns, spec.kind == SearchKind::packets})),
        half_sums_(half_sums_of(tree_.view())) {}

  void find(const Matrix& pixels, const std::uint8_t* valid, const Found& found) const override {
    const Buffer<PacketEntry> order = packet_order(pixels, valid);
    const PacketJob job{tree_.view(), half_sums_.data(), spec(), &pixels, &found};
    // Pieces are small enough to share out evenly, and whole packets on every instruction set.
    const std::size_t grain = std::clamp<std::size_t>(order.size() / thread_count() / 1024 * 64, 64, 2048);
    parallel_ranges(order.size(), grain, [&](std::size_t begin, std::size_t end) {
      walk_packets(job, std::span(order).subspan(begin, end - begin));
    });
  }

 private:
  Buffer<PacketEntry> packet_order(const Matrix& pixels, const std::uint8_t* valid) const {
    const PacketEntry invalid_key = tree_.shape.sorted ? static_cast<PacketEntry>(tree_.leaves) << tree_.side_bits : 1;
    Buffer<PacketEntry> order(pixels.rows);
    parallel_ranges(pixels.rows, 4096, [&](std::size_t begin, std::size_t end) {
      std::iota(&order[begin], &order[begin] + (end - begin), begin);
      if (tree_.shape.sorted) add_keys(tree_.view(), pixels, begin, static_cast<int>(end - begin), &order[begin]);
      for (std::size_t row = begin; valid && row < end; ++row) order[row] = valid[row] ? order[row] : invalid_key << 32;
    });
    if (tree_.shape.sorted || valid) parallel_radix_sort(order, invalid_key + 1);
    order.erase(std::ranges::lower_bound(order, invalid_key << 32), order.end());
    return order;
  }

  Tree tree_;
  Buffer<float> half_sums_;
};

}  // namespace

Buffer<math::Neighbour> Search::neighbours(const Matrix& pixels) const {
  Buffer<math::Neighbour> keys(pixels.rows * spec_.k);
  find(pixels, nullptr,
       [&](std::size_t row, const math::Neighbour* nearest) { std::copy_n(nearest, spec_.k, &keys[row * spec_.k]); });
  return keys;
}

std::unique_ptr<Search> make_search(const Matrix& samples, const SearchSpec& spec) {
  if (spec.kind == SearchKind::kdtree) return make_nanoflann_search(samples, spec);
  return std::make_unique<PacketSearch>(samples, spec);
}

}  // namespace geo::cpu
