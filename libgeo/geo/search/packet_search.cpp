#include "geo/search/cpu_search.hpp"

#include <algorithm>

#include "geo/core/radix_sort.hpp"
#include "geo/search/packet_walk.hpp"
#include "geo/search/tree.hpp"

namespace geo::cpu {
namespace {

/// Gives each entry its packet key. Several descend the tree at once, to hide its load latency.
void add_keys(const math::TreeView& tree, const Matrix& pixels, std::span<PacketEntry> entries) {
  constexpr std::size_t group = 16;
  for (std::size_t start = 0; start < entries.size(); start += group) {
    const std::size_t size = std::min(group, entries.size() - start);
    const float* rows[group];
    for (std::size_t i = 0; i < size; ++i) rows[i] = pixels.row(entries[start + i]);
    math::NodeRef refs[group];
    std::fill_n(refs, group, tree.root);
    for (bool descending = tree.root >= 0; descending;) {
      descending = false;
      for (std::size_t i = 0; i < size; ++i) {
        const math::NodeRef next = tree.step(std::max(refs[i], 0), rows[i]);
        refs[i] = refs[i] < 0 ? refs[i] : next;
        descending |= refs[i] >= 0;
      }
    }
    for (std::size_t i = 0; i < size; ++i) entries[start + i] |= PacketEntry{tree.packet_key(~refs[i], rows[i])} << 32;
  }
}

/// Sets `sole[ref]` for `ref` and every node below it, and returns the first.
std::uint16_t note_sole_classes(const math::TreeView& tree, math::NodeRef ref, const std::uint16_t* classes,
                                std::uint16_t* sole) {
  if (ref >= 0) {
    const std::uint16_t first = note_sole_classes(tree, tree.nodes[ref].child[0], classes, sole);
    const std::uint16_t second = note_sole_classes(tree, tree.nodes[ref].child[1], classes, sole);
    return sole[ref] = first == second ? first : math::no_class;
  }
  const std::span samples(tree.samples + static_cast<std::size_t>(~ref) * tree.leaf_size, tree.leaf_size);
  const std::uint16_t first = classes[samples[0]];
  const auto agrees = [&](std::uint32_t sample) { return sample == math::no_sample || classes[sample] == first; };
  return sole[ref] = std::ranges::all_of(samples, agrees) ? first : math::no_class;
}

class PacketSearch final : public Search {
 public:
  PacketSearch(const Matrix& samples, const SearchSpec& spec)
      : Search(spec),
        tree_(build_tree(samples, spec.k, {packet_leaf_size, samples.columns, spec.kind != SearchKind::brute})),
        half_sums_(half_sums_of(tree_.view())),
        short_tree_(tree_.shape.sorted ? build_short_tree(samples, tree_, spec.metric) : std::nullopt) {}

  void find(const Matrix& pixels, const std::uint8_t* valid, const Found& found) const override {
    run(job_for(pixels, found), valid);
  }

  void find_winners(const Matrix& pixels, const std::uint8_t* valid, const math::VoteRule& vote,
                    const Found& found) const override {
    if (!tree_.shape.sorted || std::cmp_less(pixels.rows, tree_.leaves)) return find(pixels, valid, found);
    std::vector<std::uint16_t> sole(static_cast<std::size_t>(2) * tree_.leaves);
    PacketJob job = job_for(pixels, found);
    job.vote = &vote;
    job.sole_classes = &sole[tree_.leaves];
    note_sole_classes(job.tree, job.tree.root, vote.classes, &sole[tree_.leaves]);
    run(job, valid);
  }

 private:
  PacketJob job_for(const Matrix& pixels, const Found& found) const {
    return {tree_.view(), half_sums_.data(), short_tree_ ? &*short_tree_ : nullptr, spec(), &pixels, &found};
  }

  void run(const PacketJob& job, const std::uint8_t* valid) const {
    const Matrix& pixels = *job.pixels;
    Buffer<PacketEntry> entries = valid_entries(pixels.rows, valid);
    if (tree_.shape.sorted) {
      in_tasks(entries, [&](std::span<PacketEntry> part) { add_keys(job.tree, pixels, part); });
      parallel_radix_sort(entries, static_cast<PacketEntry>(tree_.leaves) << tree_.side_bits);
    }
    in_tasks(entries, [&](std::span<PacketEntry> part) { walk_packets(job, part); });
  }

  Tree tree_;
  Buffer<float> half_sums_;
  std::optional<ShortTree> short_tree_;
};

}  // namespace

std::unique_ptr<Search> make_packet_search(const Matrix& samples, const SearchSpec& spec) {
  return std::make_unique<PacketSearch>(samples, spec);
}

}  // namespace geo::cpu
