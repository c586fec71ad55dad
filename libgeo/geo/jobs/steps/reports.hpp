#pragma once

#include "geo/jobs/steps/report_files.hpp"
#include "geo/report/accuracy_report.hpp"
#include "geo/report/areas_report.hpp"

namespace geo::jobs {

/// The files of a report of accuracies or of areas.
class Reports {
 public:
  Reports(Job& job, const std::vector<std::string>& paths)
      : job_(job), files_(job, paths, {".html", ".csv", ".json", ".txt"}) {}

  bool want_pictures() const { return files_.has(".html"); }
  /// Of `about.frame` they take the settings, and the title for want of the user's.
  void write(const std::shared_ptr<const Assessment>& assessment, ReportContext about) const;
  void write(const std::shared_ptr<const Areas>& areas, ReportContext about) const;

 private:
  template <class Result>
  void write_all_but_csv(const std::shared_ptr<const Result>& result, ReportContext& about) const;

  Job& job_;
  ReportFiles files_;
};

}  // namespace geo::jobs
