#include "geo/learn/clusters.hpp"

#include <numeric>

#include "geo/core/limits.hpp"
#include "geo/core/parallel.hpp"
#include "geo/core/random.hpp"
#include "geo/learn/names.hpp"
#include "geo/learn/statistics.hpp"

namespace geo {
namespace {

using Centre = std::vector<float>;

constexpr std::size_t rows_for_starts = 20'000;
constexpr int most_steps = 300;
constexpr int isodata_rounds = 30;

float squared_distance(const float* point, const Centre& centre) {
  return math::distance_sum<math::Metric::euclidean>(point, centre, static_cast<int>(centre.size()));
}

struct Partition {
  std::vector<Centre> centres;  // the means of the clusters, none of which is empty
  std::vector<std::uint16_t> of_point;
  std::vector<std::size_t> sizes;
  double inertia = HUGE_VAL;
};

/// Greedy k-means++: of a few points drawn in proportion to their squared distance from the centres so far, the one
/// that lowers the sum of those most. It stops early if every point is a centre.
std::vector<Centre> first_centres(const Matrix& points, int count, std::uint64_t seed) {
  std::uint64_t draws = 0;
  std::vector<Centre> centres;
  std::vector<double> nearest(points.rows, HUGE_VAL);
  std::vector<double> running(points.rows);
  std::iota(running.begin(), running.end(), 1);
  while (std::ssize(centres) < count && running.back() > 0) {
    std::vector<std::pair<double, Centre>> candidates(2 + std::bit_width(static_cast<unsigned>(count)));
    parallel_each(candidates.size(), [&](std::size_t i) {
      const double mark = static_cast<double>(random_rank(seed, draws + i) >> 12) * 0x1p-52 * running.back();
      const float* point = points.row(std::ranges::upper_bound(running, mark) - running.begin());
      auto& [sum, centre] = candidates[i] = {0, Centre(point, point + points.columns)};
      for (std::size_t row = 0; row < points.rows; ++row)
        sum += std::min<double>(nearest[row], squared_distance(points.row(row), centre));
    });
    draws += candidates.size();
    centres.push_back(std::ranges::min(candidates).second);
    for (std::size_t row = 0; row < points.rows; ++row)
      nearest[row] = std::min<double>(nearest[row], squared_distance(points.row(row), centres.back()));
    std::partial_sum(nearest.begin(), nearest.end(), running.begin());
  }
  return centres;
}

/// Lloyd's steps, until one gains less than `tolerance` of the inertia.
Partition settle(const Matrix& points, std::vector<Centre> centres, double tolerance, const SearchChoice& search) {
  Partition found{std::move(centres), std::vector<std::uint16_t>(points.rows)};
  for (int step = 0; step < most_steps; ++step) {
    Matrix targets(found.centres.size(), points.columns);
    for (std::size_t i = 0; i < targets.rows; ++i) std::ranges::copy(found.centres[i], targets.row(i));
    const auto nearest = search.make_search(targets, math::Metric::euclidean, 1)->neighbours(points);
    std::vector<std::uint16_t> renumbered(targets.rows);
    for (const math::Neighbour key : nearest) renumbered[math::sample_of(key)] = 1;
    std::partial_sum(renumbered.begin(), renumbered.end(), renumbered.begin());
    double inertia = 0;
    for (std::size_t row = 0; row < points.rows; ++row) {
      found.of_point[row] = renumbered[math::sample_of(nearest[row])] - 1;
      inertia += math::sum_of(nearest[row]) / static_cast<double>(points.rows);
    }
    const ClassStatistics statistics(points, found.of_point);
    found.centres.clear();
    found.sizes.clear();
    for (int index = 0; index < statistics.classes(); ++index) {
      found.centres.emplace_back(statistics.mean(index).begin(), statistics.mean(index).end());
      found.sizes.push_back(statistics.rows(index).size());
    }
    if (std::exchange(found.inertia, inertia) <= inertia * (1 + tolerance)) break;
  }
  return found;
}

/// The best of several starts, each settled on a part of the points.
std::vector<Centre> best_start(const Matrix& points, const ClusterOptions& options, const SearchChoice& search) {
  Matrix part(std::min(points.rows, rows_for_starts), points.columns);
  for (std::size_t row = 0; row < part.rows; ++row)
    std::copy_n(points.row(row * points.rows / part.rows), points.columns, part.row(row));
  Partition best;
  for (int start = 0; start < (options.count > 64 ? 1 : 8); ++start) {
    Partition trial = settle(part, first_centres(part, options.count, random_rank(options.seed, start)), 1e-4, search);
    if (trial.inertia < best.inertia) best = std::move(trial);
  }
  return best.centres;
}

/// [cluster][feature]
std::vector<std::vector<double>> variances_of(const Matrix& points, const Partition& partition) {
  std::vector<std::vector<double>> variances(partition.centres.size(), std::vector<double>(points.columns));
  for (std::size_t row = 0; row < points.rows; ++row) {
    const int index = partition.of_point[row];
    for (int i = 0; i < points.columns; ++i) {
      const double step = points.row(row)[i] - partition.centres[index][i];
      variances[index][i] += step * step / static_cast<double>(partition.sizes[index]);
    }
  }
  return variances;
}

/// The widest clusters first, each along its widest feature.
std::vector<Centre> split_wide(const Matrix& points, const Partition& partition, double deviation, double least_size,
                               std::size_t most) {
  const auto variances = variances_of(points, partition);
  std::vector<std::size_t> order(variances.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(),
                           [&](std::size_t index) { return std::ranges::max(variances[index]); });
  std::vector<Centre> centres = partition.centres;
  for (const std::size_t index : order) {
    const auto widest = std::ranges::max_element(variances[index]);
    const auto width = static_cast<float>(std::sqrt(*widest));
    if (centres.size() >= most || width <= deviation || static_cast<double>(partition.sizes[index]) < 2 * least_size)
      continue;
    centres.push_back(partition.centres[index]);
    centres.back()[widest - variances[index].begin()] += width;
    centres[index][widest - variances[index].begin()] -= width;
  }
  return centres;
}

/// Dissolves the small clusters, and merges the near pairs, the nearest first and each cluster once.
std::vector<Centre> merge_near(const Partition& partition, double distance, double least_size, std::size_t fewest) {
  std::vector<Centre> centres = partition.centres;
  std::vector<std::tuple<double, std::size_t, std::size_t>> pairs;
  for (std::size_t a = 0; a < centres.size(); ++a) {
    if (static_cast<double>(partition.sizes[a]) < least_size) pairs.emplace_back(0, a, a);
    for (std::size_t b = 0; b < a; ++b) {
      const double gap = std::sqrt(squared_distance(centres[a].data(), centres[b]));
      if (gap < distance) pairs.emplace_back(gap, a, b);
    }
  }
  std::ranges::sort(pairs);
  std::vector<bool> used(centres.size());
  for (std::size_t left = centres.size(); const auto& [gap, a, b] : pairs) {
    if (left <= fewest || used[a] || used[b]) continue;
    const float share =
        static_cast<float>(partition.sizes[a]) / static_cast<float>(partition.sizes[a] + partition.sizes[b]);
    for (std::size_t i = 0; i < centres[b].size(); ++i) centres[b][i] += share * (centres[a][i] - centres[b][i]);
    centres[a].clear();
    used[a] = used[b] = true;
    --left;
  }
  std::erase(centres, Centre());
  return centres;
}

/// Splits and merges by turns, until a round changes nothing.
std::vector<Centre> run_isodata(const Matrix& points, const std::vector<Centre>& start, const ClusterOptions& options,
                                const SearchChoice& search) {
  const double unit = std::sqrt(settle(points, {start[0]}, 1e-3, search).inertia / points.columns);
  const Isodata& limits = *options.isodata;
  const double least_size = limits.least_share * static_cast<double>(points.rows);
  Partition partition = settle(points, start, 1e-3, search);
  for (int round = 0; round < isodata_rounds; ++round) {
    const Partition before = partition;
    const auto adopt = [&](const std::vector<Centre>& centres) {
      if (centres.size() != partition.centres.size()) partition = settle(points, centres, 1e-3, search);
    };
    adopt(split_wide(points, partition, limits.split_deviation * unit, least_size,
                     std::min(2 * options.count, limits::classes)));
    adopt(merge_near(partition, limits.merge_distance * unit, least_size, std::max(2, divide_up(options.count, 2))));
    if (partition.centres.size() == before.centres.size() &&
        std::abs(partition.inertia - before.inertia) <= 1e-3 * before.inertia)
      break;
  }
  return partition.centres;
}

}  // namespace

Clusters find_clusters(Dataset& samples, const TrainingScene& origin, const ClusterOptions& options,
                       const SearchChoice& search, Warnings& warnings) {
  const Matrix points = fit_scaling(samples.features, {}, options.scale).apply(samples.features);
  std::vector<Centre> centres = best_start(points, options, search);
  if (options.isodata) centres = run_isodata(points, centres, options, search);
  const Partition partition = settle(points, centres, 1e-5, search);
  const int count = static_cast<int>(partition.centres.size());
  if (count == 1)
    throw InputError("{} has the same values everywhere, so there is nothing to cluster", origin.scene.name);
  if (!options.isodata && count < options.count) warnings.add("the samples give only {} distinct clusters", count);

  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int index) {
    return std::accumulate(partition.centres[index].begin(), partition.centres[index].end(), 0.0);
  });
  std::vector<std::uint16_t> place(count);
  samples.classes().legend = {};
  for (int i = 0; i < count; ++i) {
    place[order[i]] = i;
    samples.classes().legend.set({i + 1, fmt::format("Cluster {}", i + 1)});
  }
  samples.classes().legend = with_natural_colours(samples.classes().legend);
  for (std::size_t row = 0; row < points.rows; ++row) samples.classes().indices[row] = place[partition.of_point[row]];
  Model model = fit(samples, origin, {"min-distance", {{"scale", enum_name(options.scale)}}},
                    Task::on(*search.backend, warnings));
  model.training_marks = {};
  return {std::move(model), partition.inertia};
}

}  // namespace geo
