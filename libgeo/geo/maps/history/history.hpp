#pragma once

#include "geo/core/date.hpp"
#include "geo/maps/census.hpp"

namespace geo {

/// What has changed from one season to the next, in all seasons together.
struct HistoryChanges {
  std::map<std::pair<ClassId, ClassId>, Cover> transitions;  ///< by the classes before and after
  Cover changed;                                             ///< at least once
  Cover changed_twice;                                       ///< or more often

  /// `tile` has the classes of each season, and then the year of change.
  void add(const Tile& tile, const PixelAreas& areas);
};

/// All that is told of a finished history.
struct History {
  struct Year {
    int year = 0;
    Date from;
    Date to;
    bool has_data = false;
    Covers covers;
  };
  Legend classes;
  bool knows_areas = false;
  std::vector<Year> years;
  HistoryChanges changes;
};

}  // namespace geo
