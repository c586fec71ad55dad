#include "geo/maps/accuracy/uncertain_sample.hpp"

#include <cmath>
#include <map>
#include <unordered_map>
#include <utility>

#include "geo/core/error.hpp"
#include "geo/core/parallel.hpp"
#include "geo/core/random.hpp"
#include "geo/pipeline/scan.hpp"

namespace geo {
namespace {

/// The map is cut into square cells, each of which offers the first of its pixels to be drawn. A point rules out at
/// most the offers of nine cells, so with this many there are always enough.
constexpr double cells_per_point = 16;
constexpr std::size_t bytes_per_cell = 224;

/// The chance falls by a factor of e with each such standard deviation of the confidence in 3 × 3 pixels.
constexpr float usual_roughness = 0.1F;
/// So that pixels without any doubt are drawn last, but at random.
constexpr float least_doubt = 1e-3F;

struct Offer {
  UncertainPoint place;
  double wait = HUGE_VAL;  ///< until it is drawn

  std::tuple<double, int, int> key() const { return {wait, place.point.row, place.point.col}; }
};

/// The confidence of a window and of the pixels round it, with NaN where there is none.
class Confidences {
 public:
  Confidences(const RasterSource& confidence, const Window& window)
      : window_(window.grown(1)), values_(window_.pixels(), NAN) {
    const Band& units = confidence.info().bands[0];
    const Tile tile = confidence.read(intersection(window_, confidence.info().grid.window()));
    const std::uint8_t* has_value = tile.mask_of(0);
    const Window& known = tile.window;
    parallel_each(known.height, [&](std::size_t row) {
      float* target = &values_[window_.offset(known.col, known.row + static_cast<int>(row))];
      tile.bands[0].visit([&](const auto* stored) {
        for (std::size_t col = 0, pixel = row * known.width; std::cmp_less(col, known.width); ++col, ++pixel) {
          if (!has_value || has_value[pixel])
            target[col] = static_cast<float>(stored[pixel] * units.scale + units.offset);
        }
      });
    });
  }

  float at(int col, int row) const { return values_[window_.offset(col, row)]; }

  /// Their standard deviation in the 3 × 3 pixels round one that has a value.
  float roughness(int col, int row) const {
    float count = 0;
    float sum = 0;
    float squares = 0;
    for (int near = 0; near < 9; ++near) {
      const float step = at(col + near % 3 - 1, row + near / 3 - 1) - at(col, row);
      if (std::isnan(step)) continue;
      ++count;
      sum += step;
      squares += step * step;
    }
    return std::sqrt(std::max(0.0F, squares / count - (sum / count) * (sum / count)));
  }

 private:
  Window window_;
  std::vector<float> values_;
};

/// Each pixel waits for a random time that is inverse to its chance, and the first to come are a weighted draw.
Offer first_drawn(const Tile& classes, const Confidences& confidences, const Window& cell, const Window& grid,
                  std::uint64_t seed) {
  Offer first;
  for (int row = cell.row; row < cell.end_row(); ++row) {
    for (int col = cell.col; col < cell.end_col(); ++col) {
      const float confidence = confidences.at(col, row);
      const std::size_t pixel = classes.window.offset(col, row);
      if (!classes.valid[pixel] || std::isnan(confidence)) continue;
      const double doubt = std::max(1 - confidence, least_doubt);
      const double random = static_cast<double>(random_rank(seed, grid.offset(col, row)) >> 11) * 0x1p-53;
      if (random >= first.wait * doubt * doubt) continue;  // the wait is at least this
      const double wait =
          -std::log1p(-random) * std::exp(confidences.roughness(col, row) / usual_roughness) / (doubt * doubt);
      if (wait < first.wait) first = {{{col, row, static_cast<ClassId>(classes.bands[0].at(pixel))}, confidence}, wait};
    }
  }
  return first;
}

std::vector<Offer> offers_of(const Labels& map, const RasterSource& confidence, int side, std::uint64_t seed,
                             const Budget& budget) {
  const Window grid = map.info().grid.window();
  std::unordered_map<std::size_t, Offer> cells;
  scan({map.info(), {&map, &confidence}, sizeof(float)}, budget, [&](const Window& window) {
    const Tile classes = map.read(window);
    const Confidences confidences(confidence, window);
    const std::vector<Window> parts = cut(window, {side, side});
    std::vector<Offer> firsts(parts.size());
    parallel_ranges(parts.size(), 16, [&](std::size_t begin, std::size_t end) {
      for (std::size_t part = begin; part < end; ++part)
        firsts[part] = first_drawn(classes, confidences, parts[part], grid, seed);
    });
    for (const Offer& offer : firsts) {
      if (std::isinf(offer.wait)) continue;
      Offer& best = cells[grid.offset(offer.place.point.col / side, offer.place.point.row / side)];
      if (offer.key() < best.key()) best = offer;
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
