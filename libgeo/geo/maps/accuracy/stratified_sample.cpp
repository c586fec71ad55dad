#include "geo/maps/accuracy/stratified_sample.hpp"

#include <atomic>
#include <cmath>
#include <queue>

#include "geo/core/error.hpp"
#include "geo/core/parallel.hpp"
#include "geo/core/random.hpp"

namespace geo {

Allocation allocate_equally(const Census& census, std::size_t count) {
  Allocation allocation;
  for (const auto& [id, cover] : census.classes()) allocation[id] = std::min<std::size_t>(count, cover.pixels);
  return allocation;
}

Allocation allocate_proportionally(const Census& census, std::size_t count) {
  if (count < census.classes().size())
    throw UsageError("{} is less than the map's {} classes", option("count", count), census.classes().size());
  Allocation allocation = allocate_equally(census, count >= 2 * census.classes().size() ? 2 : 1);
  // Sainte-Laguë: each further point goes to the class with the most pixels for the points that it has.
  std::priority_queue<std::pair<double, ClassId>> claims;
  const auto claim = [&](ClassId id) {
    const std::uint64_t pixels = census.of(id).pixels;
    if (allocation[id] < pixels)
      claims.emplace(static_cast<double>(pixels) / (static_cast<double>(allocation[id]) + 0.5), id);
  };
  for (const auto& [id, points] : allocation) {
    count -= points;
    claim(id);
  }
  for (; count > 0 && !claims.empty(); --count) {
    const ClassId id = claims.top().second;
    claims.pop();
    ++allocation[id];
    claim(id);
  }
  return allocation;
}

Allocation allocate_for_error(const Census& census, double standard_error, const std::map<ClassId, double>& expected) {
  constexpr double fewest_points = 30;
  // Neyman's allocation: a class gets points in proportion to its share of the map times its standard deviation.
  const auto pixels = static_cast<double>(census.pixels());
  const auto weight = [&](ClassId id) {
    return static_cast<double>(census.of(id).pixels) / pixels * std::sqrt(expected.at(id) * (1 - expected.at(id)));
  };
  double sum = 0;
  for (const auto& [id, cover] : census.classes()) sum += weight(id);
  Allocation allocation;
  for (const auto& [id, cover] : census.classes()) {
    const double points = std::ceil(weight(id) * sum / (standard_error * standard_error));
    allocation[id] = std::min<std::size_t>(static_cast<std::size_t>(std::max(points, fewest_points)), cover.pixels);
  }
  return allocation;
}

std::uint64_t seed_for_map(const Labels& map, std::uint64_t seed, const Budget& budget) {
  // A sum of the classes, each times a random weight of its column and one of its row, is the same in any windows.
  const auto weight = [](int axis, int place) { return random_rank(axis, place) | 1; };
  std::atomic<std::uint64_t> checksum = 0;
  scan(scan_of(map), budget.without_refusal(), [&](const Window& window) {
    const Tile tile = map.read(window);
    std::vector<std::uint64_t> of_columns(window.width);
    for (int col = 0; col < window.width; ++col) of_columns[col] = weight(0, window.col + col);
    parallel_each(window.height, [&](std::size_t row) {
      const std::uint8_t* valid = &tile.valid[row * window.width];
      std::uint64_t sum = 0;
      tile.bands[0].visit([&](const auto* ids) {
        ids += row * window.width;
        for (int col = 0; col < window.width; ++col)
          sum += valid[col] * (2 * static_cast<std::int64_t>(ids[col]) + 1) * of_columns[col];
      });
      checksum += sum * weight(1, window.row + static_cast<int>(row));
    });
  });
  return random_rank(seed, checksum);
}

std::vector<LabelPoint> draw_sample(const Labels& map, const Allocation& allocation, std::uint64_t seed,
                                    const Budget& budget) {
  // Other streams than the training samples', or a reference drawn with the same seed would be those very pixels.
  const std::uint64_t draw_seed = random_rank(seed, 1);
  const std::uint64_t order_seed = random_rank(seed, 2);
  const Window grid = map.info().grid.window();
  std::map<ClassId, std::priority_queue<std::pair<std::uint64_t, std::size_t>>>
      drawn;  // (rank, pixel), the highest on top
  // Once every class has its points, nearly all pixels rank above all of those.
  std::uint64_t highest_rank = ~std::uint64_t{0};
  const auto lower_highest_rank = [&] {
    std::uint64_t highest = 0;
    for (const auto& [id, points] : allocation) {
      if (drawn[id].size() < points) return;
      if (points > 0) highest = std::max(highest, drawn[id].top().first);
    }
    highest_rank = highest;
  };
  const auto add = [&](const Window& window) {
    const Tile tile = map.read(window);
    for (int row = window.row; row < window.end_row(); ++row) {
      for (int col = window.col; col < window.end_col(); ++col) {
        const std::uint64_t rank = random_rank(draw_seed, grid.offset(col, row));
        if (rank > highest_rank || !tile.valid[window.offset(col, row)]) continue;
        const auto id = static_cast<ClassId>(tile.bands[0].at(window.offset(col, row)));
        auto& heap = drawn[id];
        if (heap.size() == allocation.at(id) && rank > heap.top().first) continue;
        heap.emplace(rank, grid.offset(col, row));
        if (heap.size() > allocation.at(id)) heap.pop();
      }
      lower_highest_rank();
    }
  };
  std::size_t count = 0;
  for (const auto& [id, points] : allocation) count += points;
  constexpr std::size_t bytes_per_point = 64;  // in a heap and in the result, both of which grow by doubling
  scan(scan_of(map), budget.holding(count * bytes_per_point), add);

  std::vector<LabelPoint> points;
  for (auto& [id, heap] : drawn) {
    for (; !heap.empty(); heap.pop()) {
      points.push_back(
          {static_cast<int>(heap.top().second % grid.width), static_cast<int>(heap.top().second / grid.width), id});
    }
  }
  std::ranges::sort(
      points, {}, [&](const LabelPoint& point) { return random_rank(order_seed, grid.offset(point.col, point.row)); });
  return points;
}

}  // namespace geo
