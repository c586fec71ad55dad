#include "geo/search/packet_search.hpp"

#include <algorithm>
#include <numeric>

#include "geo/core/parallel.hpp"
#include "geo/core/radix_sort.hpp"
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

/// Compares vectors of pixels with the leaves of a tree, in an order that each search chooses.
class VectorSearch : public Search {
 public:
  VectorSearch(const Matrix& samples, const SearchSpec& spec, bool sorted)
      : Search(spec),
        tree_(build_tree(samples, spec.k, {packet_leaf_size, samples.columns, sorted})),
        half_sums_(half_sums_of(tree_.view())) {}

  void find(const Matrix& pixels, const std::uint8_t* valid, const Found& found) const final {
    const Buffer<PacketEntry> entries = order(pixels, valid);
    const PacketJob job{tree_.view(), half_sums_.data(), spec(), &pixels, &found};
    // Pieces are small enough to share out evenly, and whole packets on every instruction set.
    const std::size_t grain = std::clamp<std::size_t>(entries.size() / thread_count() / 1024 * 64, 64, 2048);
    parallel_ranges(entries.size(), grain, [&](std::size_t begin, std::size_t end) {
      walk_packets(job, std::span(entries).subspan(begin, end - begin));
    });
  }

 protected:
  const Tree& tree() const { return tree_; }

 private:
  /// The valid pixels.
  virtual Buffer<PacketEntry> order(const Matrix& pixels, const std::uint8_t* valid) const = 0;

  Tree tree_;
  Buffer<float> half_sums_;
};

class PacketSearch final : public VectorSearch {
 public:
  PacketSearch(const Matrix& samples, const SearchSpec& spec) : VectorSearch(samples, spec, true) {}

 private:
  Buffer<PacketEntry> order(const Matrix& pixels, const std::uint8_t* valid) const override {
    const PacketEntry invalid_key = static_cast<PacketEntry>(tree().leaves) << tree().side_bits;
    Buffer<PacketEntry> entries(pixels.rows);
    parallel_ranges(pixels.rows, 4096, [&](std::size_t begin, std::size_t end) {
      std::iota(&entries[begin], &entries[begin] + (end - begin), begin);
      add_keys(tree().view(), pixels, begin, static_cast<int>(end - begin), &entries[begin]);
      for (std::size_t row = begin; valid && row < end; ++row)
        entries[row] = valid[row] ? entries[row] : invalid_key << 32;
    });
    parallel_radix_sort(entries, invalid_key + 1);
    entries.erase(std::ranges::lower_bound(entries, invalid_key << 32), entries.end());
    return entries;
  }
};

class BruteSearch final : public VectorSearch {
 public:
  BruteSearch(const Matrix& samples, const SearchSpec& spec) : VectorSearch(samples, spec, false) {}

 private:
  Buffer<PacketEntry> order(const Matrix& pixels, const std::uint8_t* valid) const override {
    Buffer<PacketEntry> entries(pixels.rows);
    std::size_t count = 0;
    for (std::size_t row = 0; row < pixels.rows; ++row) {
      entries[count] = row;
      count += valid ? valid[row] : 1;
    }
    entries.resize(count);
    return entries;
  }
};

}  // namespace

std::unique_ptr<Search> make_packet_search(const Matrix& samples, const SearchSpec& spec) {
  return std::make_unique<PacketSearch>(samples, spec);
}

std::unique_ptr<Search> make_brute_search(const Matrix& samples, const SearchSpec& spec) {
  return std::make_unique<BruteSearch>(samples, spec);
}

}  // namespace geo::cpu
