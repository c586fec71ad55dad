#include "geo/search/code_clusters.hpp"

#include <algorithm>
#include <numeric>

#include "geo/core/parallel.hpp"
#include "geo/core/window.hpp"

namespace geo {
namespace {

using math::Metric;

constexpr std::size_t points_for_two_means = 128;
constexpr int two_means_rounds = 3;
constexpr std::size_t points_worth_a_task = 2048;
/// No part is smaller than this share of the whole, which bounds the depth.
constexpr int most_uneven = 8;

/// Rounded. There is at least one member.
void mean_code(const CodeRows& points, std::span<const std::uint32_t> members, std::uint8_t* mean) {
  std::vector<int> sums(points.width);
  for (const std::uint32_t member : members)
    std::transform(sums.begin(), sums.end(), points.row(member), sums.begin(), std::plus());
  const float share = 1 / static_cast<float>(members.size());
  std::ranges::transform(sums, mean, [&](int sum) { return static_cast<float>(sum) * share + 0.5F; });
}

struct Farthest {
  int sum;
  const std::uint8_t* code;
};

Farthest farthest_from(const std::uint8_t* code, const CodeRows& points, std::span<const std::uint32_t> members,
                       Metric metric) {
  Farthest farthest{-1, code};
  for (const std::uint32_t member : members) {
    const auto sum_of = [&](auto term) {
      return std::inner_product(code, code + points.width, points.row(member), 0, std::plus(), term);
    };
    const int sum = metric == Metric::manhattan ? sum_of([](int a, int b) { return std::abs(a - b); })
                                                : sum_of([](int a, int b) { return (a - b) * (a - b); });
    if (sum > farthest.sum) farthest = {sum, points.row(member)};
  }
  return farthest;
}

/// The line from one code to another.
class Axis {
 public:
  Axis(const std::uint8_t* from, const std::uint8_t* to, int width) : direction_(width) {
    for (int i = 0; i < width; ++i) direction_[i] = static_cast<std::int16_t>(to[i] - from[i]);
    middle_ = (position(from) + position(to)) / 2;
  }

  int position(const std::uint8_t* code) const {
    return std::inner_product(direction_.begin(), direction_.end(), code, 0);
  }
  int middle() const { return middle_; }

 private:
  std::vector<std::int16_t> direction_;
  int middle_ = 0;
};

/// The axis between the two means of a few of `members`.
Axis two_means(const CodeRows& points, std::span<const std::uint32_t> members) {
  std::vector<std::uint32_t> few;
  for (std::size_t i = 0; i < members.size(); i += members.size() / points_for_two_means + 1) few.push_back(members[i]);
  CodeRows means(2, points.width);
  mean_code(points, few, means.row(0));
  Axis axis(means.row(0), farthest_from(means.row(0), points, few, Metric::euclidean).code, points.width);
  int middle = axis.position(means.row(0));
  for (int round = 0; round < two_means_rounds; ++round, middle = axis.middle()) {
    const auto second = std::partition(few.begin(), few.end(),
                                       [&](std::uint32_t point) { return axis.position(points.row(point)) <= middle; });
    if (second == few.begin() || second == few.end()) break;
    mean_code(points, {few.begin(), second}, means.row(0));
    mean_code(points, {second, few.end()}, means.row(1));
    axis = Axis(means.row(0), means.row(1), points.width);
  }
  return axis;
}

/// Puts one side of the two means first, and returns how many points that has: a whole number of clusters.
std::size_t bisect(const CodeRows& points, std::span<std::uint32_t> members, int cluster_size) {
  const Axis axis = two_means(points, members);
  std::vector<std::pair<int, std::uint32_t>> placed(members.size());
  int on_first_side = 0;
  for (std::size_t i = 0; i < members.size(); ++i) {
    placed[i] = {axis.position(points.row(members[i])), members[i]};
    on_first_side += placed[i].first <= axis.middle() ? 1 : 0;
  }
  const int clusters = divide_up(static_cast<int>(members.size()), cluster_size);
  const int fewest = divide_up(clusters, most_uneven);
  const int first =
      std::clamp((on_first_side + cluster_size / 2) / cluster_size, fewest, clusters - fewest) * cluster_size;
  std::nth_element(placed.begin(), placed.begin() + first, placed.end());
  std::ranges::transform(placed, members.begin(), &std::pair<int, std::uint32_t>::second);
  return first;
}

void order_in_clusters(const CodeRows& points, std::span<std::uint32_t> members, int cluster_size) {
  if (std::ssize(members) <= cluster_size) return;
  const std::size_t first = bisect(points, members, cluster_size);
  const auto order_side = [&](std::size_t side) {
    order_in_clusters(points, side == 0 ? members.first(first) : members.subspan(first), cluster_size);
  };
  if (members.size() >= points_worth_a_task) return parallel_each(2, order_side);
  order_side(0);
  order_side(1);
}

}  // namespace

std::vector<std::uint32_t> cluster_order(const CodeRows& points, int cluster_size) {
  std::vector<std::uint32_t> order(points.count);
  std::iota(order.begin(), order.end(), 0);
  order_in_clusters(points, order, cluster_size);
  return order;
}

int enclose(const CodeRows& points, std::span<const std::uint32_t> members, Metric metric, std::uint8_t* centre) {
  // Ever shorter steps towards the farthest member (Bădoiu and Clarkson). The ball round the mean itself is larger, and
  // searches then visit 40% more clusters.
  constexpr int first_divisor = 10;
  constexpr int steps = 16;
  mean_code(points, members, centre);
  std::vector<float> exact(centre, centre + points.width);
  for (int step = 0;; ++step) {
    const Farthest farthest = farthest_from(centre, points, members, metric);
    if (step == steps) return farthest.sum;
    const float share = 1 / static_cast<float>(first_divisor + step);
    std::transform(exact.begin(), exact.end(), farthest.code, exact.begin(),
                   [=](float own, float other) { return own + (other - own) * share; });
    std::ranges::transform(exact, centre, [](float value) { return value + 0.5F; });
  }
}

}  // namespace geo
