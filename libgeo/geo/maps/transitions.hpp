#pragma once

// What has become of each class between two maps on one grid.

#include "geo/core/error.hpp"
#include "geo/maps/accuracy/error_matrix.hpp"
#include "geo/maps/census.hpp"
#include "geo/maps/class_lookup.hpp"

namespace geo {

/// The pairs of a class before and a class after that occur.
struct Transitions {
  Legend classes;                                        ///< of both maps, under the ids of the first
  Legend legend;                                         ///< of the change map: a class for each pair
  std::map<ClassId, std::pair<ClassId, ClassId>> pairs;  ///< by the ids of `legend`
  ClassLookup lookup;                                    ///< from the two maps' own ids to those
};

/// One pass over both. Maps that share no pixel or no class are an `InputError`.
Transitions find_transitions(const Labels& before, const Labels& after, const Budget& budget, const Progress& progress,
                             Warnings& warnings);

/// The change map, of which a pixel is valid if it is in both. All three arguments outlive it.
class ChangeSource final : public RasterSource {
 public:
  ChangeSource(const Labels& before, const Labels& after, const Transitions& transitions);

  const RasterInfo& info() const override { return info_; }
  Tile read(const Window& window) const override;

 private:
  const Labels& before_;
  const Labels& after_;
  const ClassLookup& lookup_;
  RasterInfo info_;
};

}  // namespace geo
