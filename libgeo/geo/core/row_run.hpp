#pragma once

#include <algorithm>
#include <compare>
#include <vector>

#include "geo/core/window.hpp"

namespace geo {

/// Pixels [begin, end) of a row.
struct Run {
  int row = 0;
  int begin = 0;
  int end = 0;
  int owner = 0;

  auto operator<=>(const Run&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// Calls `visit(offset in the window, length, owner)` for the part of each of the sorted runs that is in `window`.
template <class Visit>
void for_each_run(const std::vector<Run>& runs, const Window& window, Visit visit) {
  auto run = std::ranges::lower_bound(runs, window.row, {}, &Run::row);
  for (; run != runs.end() && run->row < window.end_row(); ++run) {
    const int begin = std::max(run->begin, window.col);
    const int end = std::min(run->end, window.end_col());
    if (begin < end) visit(window.offset(begin, run->row), end - begin, run->owner);
  }
}

inline bool any_run_in(const std::vector<Run>& runs, const Window& window) {
  bool is_found = false;
  for_each_run(runs, window, [&](std::size_t /*offset*/, int /*length*/, int /*owner*/) { is_found = true; });
  return is_found;
}

}  // namespace geo
