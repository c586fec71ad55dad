#pragma once

// The likeliest sequence of classes of each pixel through the seasons, by Viterbi's algorithm.

#include <set>

#include "geo/core/legend.hpp"
#include "geo/core/raster.hpp"

namespace geo {

struct HistoryRules {
  static constexpr std::size_t most_classes = 255;

  Legend classes;
  double persistence = 0.95;                            ///< the chance that a class stays from one season to the next
  std::set<std::pair<std::size_t, std::size_t>> never;  ///< changes from one class to another, by their indices
  std::vector<int> years;                               ///< of the seasons

  /// So many seasons on each side of a change must be sure of their classes, or else the change is not believed.
  double seasons_to_show_change() const;

  /// Of the classes in each season, and then of the year of the last change.
  std::vector<Band> bands() const;
  /// Of that year, in which 0 is no change.
  Legend change_legend() const;
};

/// For the pixels of one window. It is shown the seasons in turn.
class LikeliestClasses {
 public:
  LikeliestClasses(const HistoryRules& rules, const Window& window);

  /// With its result.
  static std::size_t bytes_per_pixel(const HistoryRules& rules);

  /// The last bands of `mapped` are the classes' probabilities. It is null for a season without data, which like an
  /// invalid pixel is no evidence.
  void add_season(const Tile* mapped);

  /// With the rules' bands. A pixel is valid if it was in any season.
  Tile finish() const;

 private:
  /// So many pixels go through each step together, and lie together in the lists.
  static constexpr std::size_t lot = 256;

  void step(std::size_t first_pixel);
  void add_evidence(const Tile* mapped, std::size_t first_pixel);
  template <class Id>
  void trace_back(std::size_t pixel, Tile& result) const;

  const HistoryRules& rules_;
  Window window_;
  std::size_t classes_;
  std::size_t padded_pixels_;
  std::size_t seasons_ = 0;         // so far
  Buffer<double> scores_;           // [lot][class][pixel]: the logarithm of the likeliest path that ends in the class
  Buffer<std::uint8_t> came_from_;  // [season but the first][lot][class][pixel]: the class before on that path
  Buffer<std::uint8_t> has_data_;
};

}  // namespace geo
