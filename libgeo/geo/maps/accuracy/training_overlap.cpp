#include "geo/maps/accuracy/training_overlap.hpp"

#include <cmath>

#include "geo/core/parallel.hpp"

namespace geo {

TrainingOverlap::TrainingOverlap(TrainingMarks marks, const Grid& grid)
    : marks_(std::move(marks)), transform_(grid.transform.value_or(Affine{})) {
  for (const TrainingMarks::Mark& mark : marks_.marks) is_end_of_mark_[mark.hash % is_end_of_mark_.size()] = true;
}

void TrainingOverlap::add(int col, int row, ClassId reference) {
  const std::uint32_t hash = hash_at(col, row);
  if (!std::ranges::binary_search(marks_.marks, hash, {}, &TrainingMarks::Mark::hash)) return;
  const std::scoped_lock lock(mutex_);
  found_.insert({hash, reference});
}

void TrainingOverlap::add(const Tile& reference, const Tile& mapped) {
  if (marks_.marks.empty()) return;
  const Window& window = mapped.window;
  parallel_each(window.height, [&](std::size_t rows_down) {
    const int row = window.row + static_cast<int>(rows_down);
    for (int col = window.col; col < window.end_col(); ++col) {
      const std::size_t pixel = window.offset(col, row);
      if (!reference.valid[pixel] || !mapped.valid[pixel]) continue;
      if (may_be_mark(hash_at(col, row))) add(col, row, static_cast<ClassId>(reference.bands[0].at(pixel)));
    }
  });
}

Measure TrainingOverlap::share_found(const std::map<ClassId, LandClass>& matches, const PairCounts& pairs) const {
  std::set<TrainingMarks::Mark> found;
  for (const TrainingMarks::Mark& mark : found_) found.insert({mark.hash, matches.at(mark.id).id});
  std::map<ClassId, double> places;
  for (const auto& [pair, count] : pairs) places[pair.first] += static_cast<double>(count);

  double hits = 0;
  double by_chance = 0;
  double variance = 0;
  for (const TrainingMarks::Mark& mark : marks_.marks) {
    const double chance = -std::expm1(-std::ldexp(places[mark.id], -marks_.bits));
    hits += found.contains(mark) ? 1 : 0;
    by_chance += chance;
    variance += chance * (1 - chance);
  }
  constexpr double deviations = 5;
  constexpr double least_share = 0.1;
  const Measure share = ratio(hits - by_chance, static_cast<double>(marks_.marks.size()) - by_chance);
  const bool is_beyond_chance = hits > by_chance + deviations * std::sqrt(variance) + 1;
  return is_beyond_chance && share >= least_share ? share : std::nullopt;
}

}  // namespace geo
