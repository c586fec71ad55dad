#pragma once

#include "geo/jobs/steps/training.hpp"

namespace geo::jobs {

/// The samples of the tables that `options` names, pooled by the names of their classes and bands. `bands` chooses
/// among the columns. A group is the same in all tables, so that a place that two years share stays in one fold.
Samples read_table_samples(Job& job, const TrainingOptions& options, const std::vector<std::string>& bands);

}  // namespace geo::jobs
