#pragma once

#include "geo/jobs/training/training.hpp"

namespace geo::jobs {

/// The samples of the tables that `options` names, pooled by the names of their classes and bands. `bands` chooses
/// among the columns. A place that two years share is one group, and so stays in one fold.
Dataset read_table_samples(Job& job, const TrainingOptions& options, const std::vector<std::string>& bands);

SceneSummary table_summary(const TrainingScene& origin);

}  // namespace geo::jobs
