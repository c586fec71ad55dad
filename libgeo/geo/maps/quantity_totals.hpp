#pragma once

#include "geo/maps/accuracy/error_matrix.hpp"
#include "geo/maps/census.hpp"

namespace geo {

/// Of one quantity, over the pixels of a zone that have a value.
struct QuantityTotal {
  Cover cover;
  double sum = 0;
  double total = 0;  ///< of each value times its pixel's hectares; 0 if areas are unknown

  /// By area, or else by pixels.
  Measure mean() const {
    return cover.hectares > 0 ? ratio(total, cover.hectares) : ratio(sum, static_cast<double>(cover.pixels));
  }
};

/// Adds a run of the tile to the totals of its bands, which are floats with NaN for nodata.
void add_to_totals(const Tile& tile, const Run& run, const PixelAreas& areas, std::span<QuantityTotal> totals);

/// The quantities of a map, by zone.
struct QuantityTotals {
  struct Zone {
    std::string name;
    std::vector<QuantityTotal> totals;
  };
  std::vector<std::string> names;
  bool knows_areas = false;
  std::vector<Zone> zones;  ///< or just the whole map, which has no name
};

}  // namespace geo
