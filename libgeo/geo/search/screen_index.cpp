#include "geo/search/screen_index.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <numeric>

#include "geo/core/parallel.hpp"
#include "geo/core/window.hpp"
#include "geo/search/code_clusters.hpp"
#include "geo/search/feature_groups.hpp"
#include "geo/search/tree.hpp"

namespace geo {
namespace {

using math::block_size;
using math::Metric;

constexpr std::size_t blocks_per_task = 64;

std::span<const std::uint32_t> members_of(std::span<const std::uint32_t> order, std::size_t cluster) {
  const auto rest = order.subspan(cluster * block_size);
  return rest.first(std::min<std::size_t>(block_size, rest.size()));
}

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

/// Of the samples in the clusters that a search would visit, the share whose outlines do not rule them out. Some
/// samples stand in for the pixels.
double share_past_outlines(const CodeRows& points, const CodeRows& outlines, const CodeRows& centres,
                           std::span<const std::uint32_t> order, const ScreenIndex& index, int k) {
  constexpr std::size_t trials = 16;
  std::atomic<std::size_t> visited = 0;
  std::atomic<std::size_t> passed = 0;
  parallel_each(trials, [&](std::size_t trial) {
    const std::uint32_t pixel = order[(2 * trial + 1) * order.size() / (2 * trials)];
    std::vector<int> sums(points.count);
    for (std::size_t point = 0; point < points.count; ++point)
      sums[point] = sum_of_differences(points.row(pixel), points.row(point), points.width);
    const auto farthest = sums.begin() + std::min<std::ptrdiff_t>(k, std::ssize(sums) - 1);
    std::ranges::nth_element(sums, farthest);
    const float reach = static_cast<float>(*farthest) + 2 * index.rounding;
    for (std::size_t cluster = 0; cluster < centres.count; ++cluster) {
      const int to_centre = sum_of_differences(points.row(pixel), centres.row(cluster), points.width);
      if (static_cast<float>(to_centre) > reach + index.radii[cluster]) continue;
      const auto members = members_of(order, cluster);
      visited += members.size();
      passed += std::ranges::count_if(members, [&](std::uint32_t point) {
        const int sum = sum_of_differences(outlines.row(pixel), outlines.row(point), outlines.width);
        return static_cast<float>(2 * sum - outlines.width) <= reach;
      });
    }
  });
  return static_cast<double>(passed) / static_cast<double>(visited);
}

void add_outlines(const CodeRows& points, const CodeRows& centres, const std::vector<std::uint32_t>& order, int k,
                  math::CodeLayout layout, ScreenIndex& index) {
  constexpr int fewest_features = 48;
  constexpr double largest_share = 0.2;
  if (points.width < fewest_features) return;
  const int words = round_up(divide_up(points.width, 16), static_cast<int>(layout));
  const std::vector<math::FeatureGroup> groups = group_features(points, 4 * words);
  const CodeRows outlines = outline(points, groups);
  const double share = share_past_outlines(points, outlines, centres, order, index, k);
  if (share > largest_share) return;
  index.groups = groups;
  index.outlines = in_blocks(outlines, order, words, layout);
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
      const int sum = enclose(points, members_of(order, cluster), M, centres.row(cluster));
      index.radii[cluster] = math::distance_of_sum(static_cast<float>(sum), M) * math::length_margin;
    }
  });
  std::vector<std::uint32_t> in_turn(clusters);
  std::iota(in_turn.begin(), in_turn.end(), 0);
  index.centres = in_blocks(centres, in_turn, index.words, layout);
  if (M == Metric::manhattan) add_outlines(points, centres, order, k, layout, index);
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
