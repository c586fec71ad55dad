#include "geo/maps/accuracy/uncertain_sample.hpp"

#include <cmath>
#include <map>
#include <unordered_map>

#include "geo/core/error.hpp"
#include "geo/core/random.hpp"
#include "geo/pipeline/scan.hpp"

namespace geo {
namespace {

/// The map is cut into square cells, each of which offers its least confident pixel. A point rules out at most the
/// offers of nine cells, so with this many there are always enough.
constexpr double cells_per_point = 16;
constexpr std::size_t bytes_per_cell = 128;

struct Offer {
  UncertainPoint place;
  std::uint64_t rank = 0;  ///< settles ties

  std::pair<float, std::uint64_t> key() const { return {place.confidence, rank}; }
};

std::vector<Offer> offers_of(const Labels& map, const RasterSource& confidence, int side, std::uint64_t seed,
                             const Budget& budget) {
  const Window grid = map.info().grid.window();
  const Band& units = confidence.info().bands[0];
  std::unordered_map<std::size_t, Offer> cells;
  scan({map.info(), {&map, &confidence}}, budget, [&](const Window& window) {
    const Tile classes = map.read(window);
    const Tile values = confidence.read(window);
    const std::uint8_t* has_value = values.mask_of(0);
    for (int row = window.row; row < window.end_row(); ++row) {
      Offer* best = nullptr;  // of the cell in hand
      for (int col = window.col; col < window.end_col(); ++col) {
        if (col % side == 0) best = nullptr;
        const std::size_t at = window.offset(col, row);
        const auto value = static_cast<float>(values.bands[0].at(at) * units.scale + units.offset);
        if (!classes.valid[at] || (has_value && !has_value[at]) || std::isnan(value) ||
            (best && value > best->place.confidence))
          continue;
        const Offer offer{{{col, row, static_cast<ClassId>(classes.bands[0].at(at))}, value},
                          random_rank(seed, grid.offset(col, row))};
        if (!best) best = &cells.try_emplace(grid.offset(col / side, row / side), offer).first->second;
        if (offer.key() < best->key()) *best = offer;
      }
    }
  });
  std::vector<Offer> offers;
  offers.reserve(cells.size());
  for (const auto& [cell, offer] : cells) offers.push_back(offer);
  std::ranges::sort(offers, {}, &Offer::key);
  return offers;
}

}  // namespace

std::vector<UncertainPoint> draw_uncertain(const Labels& map, const RasterSource& confidence, std::size_t count,
                                           std::uint64_t mapped, std::uint64_t seed, const Budget& budget) {
  const int side = std::max(
      1, static_cast<int>(std::sqrt(static_cast<double>(mapped) / (cells_per_point * static_cast<double>(count)))));
  std::vector<UncertainPoint> points;
  std::map<std::pair<int, int>, LabelPoint> taken;  // by cell
  for (const Offer& offer :
       offers_of(map, confidence, side, seed, budget.holding(mapped / side / side * bytes_per_cell))) {
    const LabelPoint& label_point = offer.place.point;
    bool is_free = true;
    for (int cell = 0; cell < 9; ++cell) {
      const auto near = taken.find({label_point.col / side + cell % 3 - 1, label_point.row / side + cell / 3 - 1});
      is_free &= near == taken.end() ||
                 std::hypot(near->second.col - label_point.col, near->second.row - label_point.row) >= side;
    }
    if (!is_free) continue;
    taken[{label_point.col / side, label_point.row / side}] = label_point;
    points.push_back(offer.place);
    if (points.size() == count) break;
  }
  return points;
}

}  // namespace geo
