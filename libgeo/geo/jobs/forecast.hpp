#pragma once

#include <algorithm>

#include "geo/pipeline/budget.hpp"

namespace geo::jobs {

/// What the stages of a job will need of the user's memory limit. It is checked before the first of them, so that a
/// refusal comes at once and names a size that is enough for all.
class MemoryForecast {
 public:
  explicit MemoryForecast(const Budget& budget) : budget_(budget) {}

  /// `held_bytes` are all else that the job has meanwhile.
  void add_stage(const WorkingBytes& stage, std::size_t held_bytes) {
    const Budget left = budget_.holding(held_bytes);
    needed_ = std::max(needed_, left.needed_for(stage.least));
    advised_ = std::max(advised_, left.needed_for(stage.at_pace));
  }

  /// A `UsageError` that says what the job needs, unless that is within the limit.
  void check() const {
    if (budget_.is_limit && needed_ > budget_.bytes) budget_.refuse(advised_);
  }

 private:
  Budget budget_;
  std::size_t needed_ = 0;
  std::size_t advised_ = 0;
};

}  // namespace geo::jobs
