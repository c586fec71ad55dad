#include "geo/search/feature_groups.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "geo/core/parallel.hpp"

namespace geo {
namespace {

constexpr std::size_t points_for_correlations = 512;

/// Some features, and the sum of their codes at a few points, less its mean.
struct Bundle {
  std::vector<math::FeatureGroup::Member> members;
  std::vector<float> sums;
};

std::vector<Bundle> single_features(const CodeRows& points) {
  std::vector<Bundle> bundles(points.width);
  for (int feature = 0; feature < points.width; ++feature) {
    Bundle& bundle = bundles[feature];
    bundle.members = {{static_cast<std::int16_t>(feature), 1}};
    for (std::size_t point = 0; point < points.count; point += points.count / points_for_correlations + 1)
      bundle.sums.push_back(points.row(point)[feature]);
    const float mean = std::reduce(bundle.sums.begin(), bundle.sums.end()) / static_cast<float>(bundle.sums.size());
    for (float& sum : bundle.sums) sum -= mean;
  }
  return bundles;
}

float product(const Bundle& one, const Bundle& other) {
  return std::transform_reduce(one.sums.begin(), one.sums.end(), other.sums.begin(), 0.0F);
}

/// Joins bundles in twos, the most closely correlated first, until only `fewest` are left or none is single.
std::vector<Bundle> join_pairs(std::vector<Bundle> bundles, std::size_t fewest) {
  struct Pair {
    float correlation;
    std::size_t one;
    std::size_t other;
  };
  const std::size_t count = bundles.size();
  std::vector<float> lengths;
  lengths.reserve(count);
  for (const Bundle& bundle : bundles) lengths.push_back(std::sqrt(product(bundle, bundle)) + 1e-6F);
  std::vector<Pair> pairs(count * (count - 1) / 2);
  parallel_each(count, [&](std::size_t one) {
    for (std::size_t other = 0; other < one; ++other)
      pairs[one * (one - 1) / 2 + other] = {product(bundles[one], bundles[other]) / lengths[one] / lengths[other], one,
                                            other};
  });
  std::ranges::sort(pairs, std::greater(), [](const Pair& pair) { return std::abs(pair.correlation); });

  std::vector<bool> is_joined(count);
  std::size_t left = count;
  for (const auto& [correlation, one, other] : pairs) {
    if (left <= fewest || is_joined[one] || is_joined[other]) continue;
    const int sign = correlation < 0 ? -1 : 1;
    for (const auto& [feature, its_sign] : std::exchange(bundles[other].members, {}))
      bundles[one].members.push_back({feature, static_cast<std::int16_t>(sign * its_sign)});
    std::ranges::transform(bundles[one].sums, bundles[other].sums, bundles[one].sums.begin(),
                           [=](float sum, float added) { return sum + static_cast<float>(sign) * added; });
    is_joined[one] = is_joined[other] = true;
    --left;
  }
  std::erase_if(bundles, [](const Bundle& bundle) { return bundle.members.empty(); });
  return bundles;
}

}  // namespace

std::vector<math::FeatureGroup> group_features(const CodeRows& points, int count) {
  std::vector<math::FeatureGroup> groups;
  for (const Bundle& bundle : join_pairs(join_pairs(single_features(points), count), count)) {
    math::FeatureGroup& group = groups.emplace_back();
    std::ranges::copy(bundle.members, group.members);
    // The sums were taken from their mean, which is to have the middle code.
    const int first_sum = group.sum([&](int feature) { return points.row(0)[feature]; });
    group.origin = first_sum - static_cast<int>(bundle.sums[0]) - math::largest_code;
  }
  groups.resize(count);
  return groups;
}

CodeRows outline(const CodeRows& points, std::span<const math::FeatureGroup> groups) {
  CodeRows outlines(points.count, static_cast<int>(groups.size()));
  parallel_ranges(points.count, 2048, [&](std::size_t begin, std::size_t end) {
    for (std::size_t point = begin; point < end; ++point) {
      std::ranges::transform(groups, outlines.row(point), [codes = points.row(point)](const math::FeatureGroup& group) {
        return group.code([=](int feature) { return codes[feature]; });
      });
    }
  });
  return outlines;
}

int sum_of_differences(const std::uint8_t* one, const std::uint8_t* other, int width) {
  return std::inner_product(one, one + width, other, 0, std::plus(), [](int a, int b) { return std::abs(a - b); });
}

}  // namespace geo
