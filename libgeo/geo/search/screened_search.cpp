#include "geo/search/cpu_search.hpp"

#include <bit>

#include "geo/core/cancel.hpp"
#include "geo/core/radix_sort.hpp"
#include "geo/math/shortlist.hpp"
#include "geo/search/code_sums.hpp"
#include "geo/search/pixel_order.hpp"

namespace geo::cpu {
namespace {

using math::block_size;
using math::Metric;

template <class Bits, class Visit>
void for_each_bit(Bits bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

/// The screening of up to 64 pixels at a time, on one thread.
template <Metric M>
class ScreenedPacket {
 public:
  ScreenedPacket(const math::ScreenView& screen, const Matrix& pixels, int k)
      : screen_(screen), pixels_(pixels), k_(k) {
    packet_.codes.assign(static_cast<std::size_t>(CodePacket::size) * screen.samples.words, 0);
    outlines_.codes.resize(static_cast<std::size_t>(CodePacket::size) * screen.outlines.words);
  }

  /// Gives each entry its packet key.
  void add_keys(std::span<PacketEntry> entries) {
    load(entries, [](int, const float*, const math::CodingError&) {});
    std::pair<int, int> nearest[CodePacket::size];  // sum and cluster
    std::ranges::fill(nearest, std::pair{std::numeric_limits<int>::max(), 0});
    for (int block = 0; block < screen_.centres.blocks(); ++block) {
      for_each_bit(compare_(packet_, searching_, screen_.centres, block, nullptr), [&](int pixel) {
        for_each_bit(packet_.near[pixel], [&](int slot) {
          nearest[pixel] = std::min(nearest[pixel], {packet_.sums[pixel][slot], block * block_size + slot});
        });
        packet_.reaches[pixel] = math::distance_of_sum(static_cast<float>(nearest[pixel].first), M);
      });
    }
    for (std::size_t pixel = 0; pixel < entries.size(); ++pixel)
      entries[pixel] |= PacketEntry{math::ScreenView::packet_key(nearest[pixel].second, nearest[pixel].first)} << 32;
  }

  /// Hands each pixel that it proves to `found`, and clears its row of `left`.
  void search(std::span<const PacketEntry> entries, const Found& found, std::uint8_t* left) {
    least_sums_.resize(entries.size() * k_);
    nearest_.resize(entries.size() * k_);
    candidates_.resize(entries.size() * Shortlist::capacity);
    lists_.clear();
    load(entries, [&](int pixel, const float* values, const math::CodingError& error) {
      const typename Shortlist::Storage storage{
          {&least_sums_[pixel * k_]}, {&nearest_[pixel * k_]}, {&candidates_[pixel * Shortlist::capacity]}};
      lists_.emplace_back(screen_, values, error, k_, storage);
    });
    for_each_bit(searching_, [&](int pixel) {
      if (screen_.groups) draw_outline(pixel);
      note_reach(pixel);
    });
    const int home = static_cast<int>(entries[entries.size() / 2] >> (32 + math::ScreenView::sum_bits));
    while (searching_ != 0) {
      math::visit_outwards(home / block_size, screen_.centres.blocks(), [&](int block) {
        screen_clusters(block, home);
        return searching_ != 0;
      });
      for_each_bit(searching_, [&](int pixel) {
        Shortlist& list = lists_[pixel];
        if (list.finish()) {
          const auto row = static_cast<std::uint32_t>(entries[pixel]);
          found(row, list.nearest().first);
          left[row] = 0;
          list.stop();
        }
        note_reach(pixel);
      });
    }
  }

 private:
  using Shortlist = math::Shortlist<M, 1, CpuScorer>;

  template <class Coded>
  void load(std::span<const PacketEntry> entries, Coded coded) {
    searching_ = ~PixelSet{0} >> (CodePacket::size - entries.size());
    for (const PacketEntry entry : entries)
      fetch_ahead(pixels_.row(static_cast<std::uint32_t>(entry)), pixels_.columns * sizeof(float));
    for_each_bit(searching_, [&](int pixel) {
      auto* bytes = reinterpret_cast<std::uint8_t*>(&packet_.codes[pixel * screen_.samples.words]);
      int terms = 0;
      const math::Coding coding = screen_.coding;
      const float* values = pixels_.row(static_cast<std::uint32_t>(entries[pixel]));
      coded(pixel, values, coding.encode<M>(values, [&](int i, int code) {
        bytes[i] = math::pixel_byte<M>(code);
        terms += math::pixel_term(code);
      }));
      packet_.terms[pixel] = terms;
      packet_.reaches[pixel] = HUGE_VALF;
    });
  }

  /// Screens those clusters of a block of centres whose balls are within reach.
  void screen_clusters(int block, int home) {
    const PixelSet found = compare_(packet_, searching_, screen_.centres, block, screen_.radii + block * block_size);
    if (found == 0) return;
    PixelSet wanting[block_size];
    pixels_by_slot(packet_, found, wanting);
    for (int turn = 0; turn < block_size; ++turn) {
      const int slot = (home ^ turn) % block_size;
      if (wanting[slot] != 0) screen_cluster(block * block_size + slot, wanting[slot] & searching_);
    }
  }

  void draw_outline(int pixel) {
    const auto* codes = reinterpret_cast<const std::uint8_t*>(&packet_.codes[pixel * screen_.samples.words]);
    auto* outline = reinterpret_cast<std::uint8_t*>(&outlines_.codes[pixel * screen_.outlines.words]);
    for (int group = 0; group < 4 * screen_.outlines.words; ++group)
      outline[group] = screen_.groups[group].code([=](int feature) { return codes[feature]; });
  }

  void screen_cluster(int cluster, PixelSet wanting) {
    if (screen_.groups) wanting = any_within(outlines_, wanting, screen_.outlines, cluster);
    for_each_bit(compare_(packet_, wanting, screen_.samples, cluster, nullptr), [&](int pixel) {
      Shortlist& list = lists_[pixel];
      for_each_bit(packet_.near[pixel],
                   [&](int slot) { list.add(packet_.sums[pixel][slot], cluster * block_size + slot); });
      list.tighten();
      if (list.is_full()) list.make_room();
      note_reach(pixel);
    });
  }

  void note_reach(int pixel) {
    packet_.reaches[pixel] = lists_[pixel].reach();
    outlines_.reaches[pixel] = static_cast<float>(screen_.outline_limit(lists_[pixel].limit()));
    if (lists_[pixel].stopped()) searching_ &= ~(PixelSet{1} << pixel);
  }

  CodePacket packet_;
  CodePacket outlines_;
  const math::ScreenView& screen_;
  const Matrix& pixels_;
  const int k_;
  const CompareBlock compare_ = block_comparison(M);
  PixelSet searching_ = 0;
  Scratch<std::uint32_t> least_sums_;
  Scratch<math::Neighbour> nearest_;
  Scratch<math::Candidate> candidates_;
  std::vector<Shortlist> lists_;
};

template <Metric M>
class ScreenedSearch final : public Search {
 public:
  ScreenedSearch(const Matrix& samples, const SearchSpec& spec)
      : Search(spec),
        index_(build_screen_index(samples, M, spec.k, code_layout(M))),
        screen_(index_.view(samples)),
        fallback_(make_packet_search(samples, {SearchKind::packets, M, spec.k})) {}

  void find(const Matrix& pixels, const std::uint8_t* valid, const Found& found) const override {
    if (index_.is_coarse()) return fallback_->find(pixels, valid, found);
    Buffer<PacketEntry> entries = valid_entries(pixels.rows, valid);
    const auto in_packets = [&](auto work) {
      in_tasks(entries, [&](std::span<PacketEntry> task) {
        ScreenedPacket<M> packet(screen_, pixels, spec().k);
        for (std::size_t at = 0; at < task.size(); at += CodePacket::size) {
          throw_if_cancelled();
          work(packet, task.subspan(at, std::min<std::size_t>(CodePacket::size, task.size() - at)));
        }
      });
    };
    in_packets([](ScreenedPacket<M>& packet, std::span<PacketEntry> part) { packet.add_keys(part); });
    parallel_radix_sort(entries, static_cast<std::uint64_t>(index_.centres.points) << math::ScreenView::sum_bits);
    std::vector<std::uint8_t> left(pixels.rows);
    for (const PacketEntry entry : entries) left[static_cast<std::uint32_t>(entry)] = 1;
    in_packets(
        [&](ScreenedPacket<M>& packet, std::span<PacketEntry> part) { packet.search(part, found, left.data()); });
    fallback_->find(pixels, left.data(), found);
  }

 private:
  ScreenIndex index_;
  math::ScreenView screen_;
  std::unique_ptr<Search> fallback_;
};

}  // namespace

std::unique_ptr<Search> make_screened_search(const Matrix& samples, const SearchSpec& spec) {
  if (spec.metric == Metric::manhattan) return std::make_unique<ScreenedSearch<Metric::manhattan>>(samples, spec);
  return std::make_unique<ScreenedSearch<Metric::euclidean>>(samples, spec);
}

}  // namespace geo::cpu
