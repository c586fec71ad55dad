#pragma once

#include <iosfwd>
#include <ostream>

#include "geo/jobs/job.hpp"
#include "geo/report/accuracy_report.hpp"
#include "geo/report/areas_report.hpp"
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

/// The files of a report, of any result that has `report_html`, `report_text`, `report_json` and `write_csv`.
class Reports {
 public:
  Reports(Job& job, const std::vector<std::string>& paths)
      : job_(job), files_(job, paths, {".html", ".csv", ".json", ".txt"}) {}

  bool want_pictures() const { return files_.has(".html"); }

  /// Of `about.frame` it takes the settings, and the title for want of the user's.
  template <class Result>
  void write(const std::shared_ptr<Result>& result, ReportContext about) const {
    if (files_.empty()) return;
    about.frame = files_.frame(about.frame.title, about.frame.settings);
    const std::vector<std::string>& warnings = about.frame.warnings;
    files_.write(".html", [&](std::ostream& file) { file << report_html(*result, about); });
    files_.write(".txt", [&](std::ostream& file) {
      if (!job_.title().empty()) file << job_.title() << "\n\n";
      file << report_text(*result) << model_text(about);
      for (const std::string& warning : warnings) file << "Warning: " << warning << ".\n";
    });
    files_.write(".csv", [&](std::ostream& file) {
      if constexpr (requires { write_csv(*result, file, warnings); }) {
        write_csv(*result, file, warnings);
      } else {
        write_csv(*result, file);
        if (!warnings.empty()) file << '\n';
        for (const std::string& warning : warnings) file << "warning," << csv_text(warning) << '\n';
      }
    });
    files_.write(".json", [&](std::ostream& file) {
      LongLists lists;
      Json json = report_json(result, lists);
      add_model(about, json);
      json["warnings"] = warnings;
      lists.write(json, file);
    });
  }

 private:
  Job& job_;
  ReportFiles files_;
};

}  // namespace geo::jobs
