#pragma once

#include <functional>

namespace geo {

/// Is told the share of a task that is done, from 0 to 1.
using Progress = std::function<void(double)>;

inline void no_progress(double /*share*/) {}

/// For the step `index` of `count` equal ones.
inline Progress part_of(const Progress& whole, std::size_t index, std::size_t count) {
  return [=](double share) { whole((static_cast<double>(index) + share) / static_cast<double>(count)); };
}

}  // namespace geo
