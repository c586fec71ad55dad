#include "geo/search/screen_index.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "geo/core/parallel.hpp"
#include "geo/core/window.hpp"
#include "geo/search/code_clusters.hpp"
#include "geo/search/tree.hpp"

namespace geo {
namespace {

using math::block_size;
using math::Metric;

constexpr std::size_t blocks_per_task = 64;

/// Also notes the largest rounding error in `index`.
template <Metric M>
CodeRows encode(const Matrix& samples, const std::vector<std::uint32_t>& rows, ScreenIndex& index) {
  const math::Coding coding = index.view(samples).coding;
  CodeRows points(rows.size(), samples.columns);
  std::vector<float> errors(rows.size());
  parallel_ranges(rows.size(), blocks_per_task * block_size, [&](std::size_t begin, std::size_t end) {
    for (std::size_t point = begin; point < end; ++point) {
      std::uint8_t* codes = points.row(point);
      errors[point] = coding.encode<M>(samples.row(rows[point]), [&](int i, int code) { codes[i] = code; }).rounding;
    }
  });
  index.rounding = std::ranges::max(errors);
  return points;
}

ScreenIndex::Blocks in_blocks(const CodeRows& points, const std::vector<std::uint32_t>& order, int words,
                              math::CodeLayout layout) {
  const int count = static_cast<int>(order.size());
  const std::size_t slots = round_up(count, block_size);
  ScreenIndex::Blocks blocks{count, Buffer<std::uint32_t>(slots * words), Buffer<std::int32_t>(slots)};
  parallel_ranges(slots, blocks_per_task * block_size, [&](std::size_t begin, std::size_t end) {
    std::vector<std::uint32_t> padded(words);
    for (std::size_t at = begin; at < end; ++at) {
      const std::uint8_t* codes = points.row(order[std::min(at, order.size() - 1)]);
      const int slot = static_cast<int>(at % block_size);
      std::memcpy(padded.data(), codes, points.width);
      for (int word = 0; word < words; ++word)
        blocks.codes[(at - slot) * words + place_of(layout, word, slot)] = padded[word];
      blocks.terms[at] = std::accumulate(codes, codes + points.width, 0,
                                         [](int sum, int code) { return sum + math::sample_term(code); });
    }
  });
  return blocks;
}

template <Metric M>
ScreenIndex build(const Matrix& samples, int k, math::CodeLayout layout) {
  ScreenIndex index{code_range(samples, math::largest_code, 1),
                    round_up(divide_up(samples.columns, 4), static_cast<int>(layout))};
  const std::vector<std::uint32_t> eligible = eligible_samples(samples, k);
  const CodeRows points = encode<M>(samples, eligible, index);
  const std::vector<std::uint32_t> order = cluster_order(points, block_size);
  for (const std::uint32_t point : order) index.rows.push_back(eligible[point]);
  index.samples = in_blocks(points, order, index.words, layout);

  const int clusters = divide_up(index.samples.points, block_size);
  CodeRows centres(clusters, samples.columns);
  index.radii.resize(round_up(clusters, block_size));
  parallel_ranges(clusters, blocks_per_task, [&](std::size_t begin, std::size_t end) {
    for (std::size_t cluster = begin; cluster < end; ++cluster) {
      const auto rest = std::span(order).subspan(cluster * block_size);
      const auto members = rest.first(std::min<std::size_t>(block_size, rest.size()));
      const int sum = enclose(points, members, M, centres.row(cluster));
      index.radii[cluster] = math::distance_of_sum(static_cast<float>(sum), M) * math::length_margin;
    }
  });
  std::vector<std::uint32_t> in_turn(clusters);
  std::iota(in_turn.begin(), in_turn.end(), 0);
  index.centres = in_blocks(centres, in_turn, index.words, layout);
  return index;
}

}  // namespace

bool ScreenIndex::is_coarse() const {
  // The screen was up to 30 times slower than the tree below 7, and quicker above 8.
  constexpr float least_radius_in_roundings = 7.5F;
  const auto small = std::count_if(radii.begin(), radii.begin() + centres.points,
                                   [&](float radius) { return radius < least_radius_in_roundings * rounding; });
  return 2 * small > centres.points;
}

ScreenIndex build_screen_index(const Matrix& samples, Metric metric, int k, math::CodeLayout layout) {
  return metric == Metric::manhattan ? build<Metric::manhattan>(samples, k, layout)
                                     : build<Metric::euclidean>(samples, k, layout);
}

}  // namespace geo
