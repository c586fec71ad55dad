#include "geo/pipeline/cloud_count.hpp"

#include <algorithm>
#include <span>

namespace geo {

void CloudCount::add(const Tile& tile) {
  // A scan calls this on one thread. Narrow counts put more pixels in a vector, so the tile is counted in pieces.
  constexpr std::size_t piece = 1 << 15;
  for (std::size_t first = 0; first < tile.sky.size(); first += piece) {
    std::uint16_t piece_clear = 0;
    std::uint16_t piece_cloud = 0;
    for (const Sky sky : std::span(tile.sky).subspan(first, std::min(piece, tile.sky.size() - first))) {
      piece_clear += sky == Sky::clear;
      piece_cloud += sky == Sky::cloud;
    }
    clear += piece_clear;
    cloud += piece_cloud;
  }
}

std::optional<double> CloudCount::share() const {
  if (clear + cloud == 0) return std::nullopt;
  return static_cast<double>(cloud) / static_cast<double>(clear + cloud);
}

}  // namespace geo
