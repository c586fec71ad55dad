#include "geo/core/radix_sort.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

#include "geo/core/parallel.hpp"

namespace geo {
namespace {

constexpr std::size_t fewest_for_counting = 20;
constexpr int widest_digit = 11;

void insertion_sort(std::span<std::uint64_t> entries, int low_bit) {
  for (std::size_t next = 1; next < entries.size(); ++next) {
    const std::uint64_t entry = entries[next];
    std::size_t at = next;
    for (; at > 0 && entries[at - 1] >> low_bit > entry >> low_bit; --at) entries[at] = entries[at - 1];
    entries[at] = entry;
  }
}

}  // namespace

void radix_sort(std::span<std::uint64_t> entries, std::span<std::uint64_t> scratch, int low_bit) {
  if (entries.size() < fewest_for_counting) return insertion_sort(entries, low_bit);
  std::uint64_t varying = 0;
  for (const std::uint64_t entry : entries) varying |= entry ^ entries[0];
  varying = varying >> low_bit << low_bit;
  std::span from = entries;
  std::span to = scratch.first(entries.size());
  while (varying != 0) {
    const int shift = std::countr_zero(varying);
    const int bits = std::min<int>(std::bit_width(varying >> shift), entries.size() < 1024 ? 8 : widest_digit);
    const std::uint64_t mask = (std::uint64_t{1} << bits) - 1;
    std::uint32_t starts[1 << widest_digit];
    std::fill_n(starts, mask + 1, 0);
    for (const std::uint64_t entry : from) ++starts[entry >> shift & mask];
    for (std::uint32_t digit = 0, sum = 0; digit <= mask; ++digit) sum += std::exchange(starts[digit], sum);
    for (const std::uint64_t entry : from) to[starts[entry >> shift & mask]++] = entry;
    std::swap(from, to);
    varying &= ~(mask << shift);
  }
  if (from.data() != entries.data()) std::ranges::copy(from, entries.begin());
}

void parallel_radix_sort(Buffer<std::uint64_t>& entries, std::uint64_t key_limit) {
  constexpr std::size_t piece = 1 << 15;
  constexpr int buckets = 256;
  const int shift = 32 + std::max(0, static_cast<int>(std::bit_width(key_limit - 1)) - 8);
  std::vector<std::array<std::uint32_t, buckets>> starts((entries.size() + piece - 1) / piece);
  parallel_ranges(entries.size(), piece, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) ++starts[begin / piece][entries[i] >> shift];
  });
  std::array<std::uint32_t, buckets + 1> edges{};
  for (int bucket = 0; bucket < buckets; ++bucket) {
    std::uint32_t& sum = edges[bucket + 1] = edges[bucket];
    for (auto& own : starts) sum += std::exchange(own[bucket], sum);
  }
  Buffer<std::uint64_t> dealt(entries.size());
  parallel_ranges(entries.size(), piece, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) dealt[starts[begin / piece][entries[i] >> shift]++] = entries[i];
  });
  parallel_ranges(buckets, entries.size() < piece ? buckets : 1, [&](std::size_t begin, std::size_t end) {
    for (std::size_t bucket = begin; bucket < end; ++bucket) {
      const auto part = [&](auto& all) {
        return std::span(all).subspan(edges[bucket], edges[bucket + 1] - edges[bucket]);
      };
      radix_sort(part(dealt), part(entries), 32);
    }
  });
  entries = std::move(dealt);
}

}  // namespace geo
