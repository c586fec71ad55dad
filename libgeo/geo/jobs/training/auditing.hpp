#pragma once

#include "geo/jobs/training/validation.hpp"
#include "geo/report/audit_report.hpp"

namespace geo::jobs {

struct AuditedSamples {
  Audit audit;             ///< without the features' names and the classes' separabilities
  Recipe recipe;           ///< with its defaults
  bool are_drawn = false;  ///< the groups are the features of a vector file
};

/// Tests each feature, block or group by a model that has not seen it. Unless `options` give folds, a few features are
/// each held out in turn.
AuditedSamples audit_samples(Job& job, const Dataset& samples, const Recipe& asked, const ValidationOptions& options);

}  // namespace geo::jobs
