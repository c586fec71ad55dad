#pragma once

#include "geo/jobs/training/training.hpp"
#include "geo/report/audit_report.hpp"

namespace geo::jobs {

struct AuditOptions {
  JobOptions job;
  SceneSpec scene;
  TrainingOptions training;
  Recipe recipe;
  std::optional<int> folds;  ///< by default one for each feature, unless they are many
  std::optional<int> block;  ///< the side of squares that stand in for features, in pixels
  std::string output;        ///< the features with their agreement; may be empty
  std::vector<std::string> reports;
};

struct AuditResult {
  SceneSummary scene;
  Recipe recipe;
  std::shared_ptr<const Audit> audit;
  double seconds = 0;
};

/// Finds the labels that the others contradict, and the classes that cannot be told apart.
AuditResult audit(Engine& engine, const AuditOptions& options);

}  // namespace geo::jobs
