#include "geo/pipeline/cloud_count.hpp"

#include <algorithm>

namespace geo {

void CloudCount::add(const Tile& tile) {
  clear += std::ranges::count(tile.sky, Sky::clear);
  cloud += std::ranges::count(tile.sky, Sky::cloud);
}

std::optional<double> CloudCount::share() const {
  if (clear + cloud == 0) return std::nullopt;
  return static_cast<double>(cloud) / static_cast<double>(clear + cloud);
}

}  // namespace geo
