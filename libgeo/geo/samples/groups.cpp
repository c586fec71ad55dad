#include "geo/samples/groups.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "geo/core/text.hpp"

namespace geo {
namespace {

/// Plots are close if they lie in squares that touch. So many squares span the spacing of evenly spread plots.
constexpr double squares_per_spacing = 5;
/// Fewer clusters are regions, which would leave too little to train on.
constexpr std::size_t fewest_clusters = 5;

/// Joins each plot with those in its own square of this side, and in the eight round it.
std::vector<int> join_close_plots(std::span<const Origin> origins, double side) {
  JoinedItems joined(origins.size());
  std::map<std::pair<int, int>, int> first_in_square;
  for (int plot = 0; plot < std::ssize(origins); ++plot) {
    const auto row = static_cast<int>(std::floor(origins[plot].row / side));
    const auto col = static_cast<int>(std::floor(origins[plot].col / side));
    for (int near = 0; near < 9; ++near) {
      const auto other = first_in_square.find({row + near / 3 - 1, col + near % 3 - 1});
      if (other != first_in_square.end()) joined.join(plot, other->second);
    }
    first_in_square.emplace(std::pair(row, col), plot);
  }
  std::vector<int> groups(origins.size());
  for (int plot = 0; plot < std::ssize(origins); ++plot) groups[plot] = joined.leader_of(plot);
  return groups;
}

}  // namespace

JoinedItems::JoinedItems(std::size_t count) : leaders_(count) { std::iota(leaders_.begin(), leaders_.end(), 0); }

int JoinedItems::leader_of(int item) {
  while (leaders_[item] != item) {
    leaders_[item] = leaders_[leaders_[item]];
    item = leaders_[item];
  }
  return item;
}

SampleGroups group_by_name(std::span<const Origin> origins, std::span<const std::string> names) {
  std::map<std::string, int> first_of_name;
  std::vector<int> of_feature(names.size());
  for (int feature = 0; feature < std::ssize(names); ++feature) {
    const bool is_alone = names[feature].empty();
    of_feature[feature] = is_alone ? feature : first_of_name.emplace(casefold(names[feature]), feature).first->second;
  }
  SampleGroups groups{.names = {names.begin(), names.end()}};
  for (const Origin& place : origins) groups.of_sample.push_back(of_feature[place.group]);
  return groups;
}

SampleGroups group_by_shared_pixels(std::span<const Origin> origins) {
  const auto pixel_of = [](const Origin& place) { return std::pair(place.row, place.col); };
  std::vector<Origin> in_order(origins.begin(), origins.end());
  std::ranges::sort(in_order, {}, pixel_of);
  JoinedItems joined(std::ranges::max(origins, {}, &Origin::group).group + 1);
  for (std::size_t i = 1; i < in_order.size(); ++i) {
    if (pixel_of(in_order[i]) == pixel_of(in_order[i - 1])) joined.join(in_order[i].group, in_order[i - 1].group);
  }
  SampleGroups groups{.word = "place"};
  for (const Origin& place : origins) groups.of_sample.push_back(joined.leader_of(place.group));
  return groups;
}

SampleGroups group_nearby_plots(std::span<const Origin> origins) {
  const auto count = static_cast<double>(origins.size());
  const double pixels_per_plot = static_cast<double>(bounds_of(origins).pixels()) / count;
  const double side = std::max(1.0, std::sqrt(pixels_per_plot) / squares_per_spacing);
  std::vector<int> clusters = join_close_plots(origins, side);

  std::map<int, int> sizes;
  for (const int cluster : clusters) ++sizes[cluster];
  const auto alone = std::ranges::count_if(sizes, [](const auto& cluster) { return cluster.second == 1; });
  const double close_share = 1 - static_cast<double>(alone) / count;

  // Plots become close in pairs, which doubles the variance of their share.
  const double by_chance = -std::expm1(-9 * side * side / pixels_per_plot);
  const double deviation = std::sqrt(2 * by_chance * (1 - by_chance) / count);
  constexpr double least_excess = 0.15;
  const bool are_clustered = close_share > by_chance + std::max(least_excess, 3 * deviation);
  if (are_clustered && sizes.size() >= fewest_clusters) return {.of_sample = std::move(clusters), .word = "cluster"};
  return group_by_shared_pixels(origins);
}

}  // namespace geo
