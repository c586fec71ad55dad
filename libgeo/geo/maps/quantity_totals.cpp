#include "geo/maps/quantity_totals.hpp"

#include <cmath>

namespace geo {

void add_to_totals(const Tile& tile, const Run& run, const PixelAreas& areas, std::span<QuantityTotal> totals) {
  areas.split(run.row, run.begin, run.end, [&](int begin, int end, double hectares) {
    for (std::size_t band = 0; band < totals.size(); ++band) {
      double sum = 0;
      std::uint64_t pixels = 0;
      for (const float value :
           std::span(tile.bands[band].as<float>() + tile.window.offset(begin, run.row), end - begin)) {
        if (std::isnan(value)) continue;
        sum += value;
        ++pixels;
      }
      totals[band].cover += {pixels, static_cast<double>(pixels) * hectares};
      totals[band].sum += sum;
      totals[band].total += sum * hectares;
    }
  });
}

}  // namespace geo
