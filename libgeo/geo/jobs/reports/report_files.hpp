#pragma once

#include <iosfwd>

#include "geo/jobs/job.hpp"
#include "geo/report/page.hpp"

namespace geo::jobs {

/// The report files of a job, reserved before any work. Each one's ending says what it holds.
class ReportFiles {
 public:
  /// A path without one of `endings` is a `UsageError`.
  ReportFiles(Job& job, const std::vector<std::string>& paths, std::vector<std::string> endings);

  bool empty() const { return staged_.empty(); }
  bool has(const std::string& ending) const { return staged_.contains(ending); }
  /// With the warnings so far, and without the user's folders. `title` is for want of the user's own.
  PageFrame frame(const std::string& title, Settings settings) const;
  /// Fills those that have this ending.
  void write(const std::string& ending, const std::function<void(std::ostream&)>& fill) const;

 private:
  const Job& job_;
  std::multimap<std::string, std::string> staged_;
};

}  // namespace geo::jobs
