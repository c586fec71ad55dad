#include "geo/resident/like_pixels.hpp"

#include <cmath>

namespace geo::resident {
namespace {

double deviation_of(const Plane& band, const Buffer<std::uint8_t>& valid, double origin) {
  double count = 0;
  double sum = 0;
  double squares = 0;
  for (std::size_t pixel = 0; pixel < valid.size(); ++pixel) {
    if (!valid[pixel]) continue;
    const double value = band.at(pixel) - origin;
    count += 1;
    sum += value;
    squares += value * value;
  }
  return std::sqrt(std::max(squares / count - sum * sum / (count * count), 0.0));
}

/// For each pixel, how far it is from `seed` in each band's standard deviations, on average.
std::vector<double> differences_from(const Tile& tile, std::size_t seed) {
  std::vector<double> differences(tile.valid.size());
  for (const Plane& band : tile.bands) {
    const double seed_value = band.at(seed);
    const double deviation = deviation_of(band, tile.valid, seed_value);
    if (deviation == 0) continue;
    const double weight = 1 / (deviation * static_cast<double>(tile.bands.size()));
    for (std::size_t pixel = 0; pixel < differences.size(); ++pixel)
      differences[pixel] += weight * std::abs(band.at(pixel) - seed_value);
  }
  return differences;
}

std::vector<Window> runs_of(const std::vector<bool>& is_taken, const Window& window) {
  std::vector<Window> runs;
  for (int row = window.row; row < window.end_row(); ++row) {
    for (int col = window.col; col < window.end_col(); ++col) {
      if (!is_taken[window.offset(col, row)]) continue;
      const bool goes_on = !runs.empty() && runs.back().row == row && runs.back().end_col() == col;
      if (goes_on) {
        ++runs.back().width;
      } else {
        runs.push_back({col, row, 1, 1});
      }
    }
  }
  return runs;
}

}  // namespace

std::vector<Window> like_pixels(const Tile& surroundings, int col, int row, double tolerance) {
  const Window& window = surroundings.window;
  const std::size_t seed = window.offset(col, row);
  if (!surroundings.valid[seed]) return {};
  const std::vector<double> differences = differences_from(surroundings, seed);

  std::vector<bool> is_taken(window.pixels());
  std::vector<std::pair<int, int>> waiting{{col, row}};
  while (!waiting.empty()) {
    const auto [x, y] = waiting.back();
    waiting.pop_back();
    const bool is_inside = !intersection(window, {x, y, 1, 1}).empty();
    if (!is_inside || std::hypot(x - col, y - row) > farthest_growth) continue;
    const std::size_t pixel = window.offset(x, y);
    const bool is_alike = surroundings.valid[pixel] && differences[pixel] <= tolerance;
    if (!is_alike || is_taken[pixel]) continue;
    is_taken[pixel] = true;
    waiting.insert(waiting.end(), {{x - 1, y}, {x + 1, y}, {x, y - 1}, {x, y + 1}});
  }
  return runs_of(is_taken, window);
}

}  // namespace geo::resident
