#pragma once

#include <functional>

#include "geo/core/backend.hpp"
#include "geo/core/error.hpp"
#include "geo/core/progress.hpp"

namespace geo {

/// A stage of a job, as the code that does its work sees it.
struct Task {
  /// The device for work that would take one core so many seconds. Asking may start the GPU, and wait for it.
  std::function<const Backend&(double core_seconds)> device_for;
  Warnings& warnings;
  Progress progress = no_progress;

  /// One whose device is settled.
  static Task on(const Backend& device, Warnings& warnings, Progress progress = no_progress) {
    return {[&device](double /*core_seconds*/) -> const Backend& { return device; }, warnings, std::move(progress)};
  }

  /// The step `index` of `count` equal ones.
  Task part(std::size_t index, std::size_t count) const {
    return {device_for, warnings, part_of(progress, index, count)};
  }
};

}  // namespace geo
