#include "geo/jobs/steps/reports.hpp"

#include <ostream>

namespace geo::jobs {

template <class Result>
void Reports::write_all_but_csv(const std::shared_ptr<const Result>& result, ReportContext& about) const {
  about.frame = files_.frame(about.frame.title, about.frame.settings);
  files_.write(".html", [&](std::ostream& file) { file << report_html(*result, about); });
  files_.write(".txt", [&](std::ostream& file) {
    if (!job_.title().empty()) file << job_.title() << "\n\n";
    file << report_text(*result) << model_text(about);
    for (const std::string& warning : about.frame.warnings) file << "Warning: " << warning << ".\n";
  });
  files_.write(".json", [&](std::ostream& file) {
    LongLists lists;
    Json json = report_json(result, lists);
    add_model(about, json);
    json["warnings"] = job_.warnings().texts();
    lists.write(json, file);
  });
}

void Reports::write(const std::shared_ptr<const Assessment>& assessment, ReportContext about) const {
  write_all_but_csv(assessment, about);
  files_.write(".csv", [&](std::ostream& file) { write_csv(*assessment, about.frame.warnings, file); });
}

void Reports::write(const std::shared_ptr<const Areas>& areas, ReportContext about) const {
  write_all_but_csv(areas, about);
  files_.write(".csv", [&](std::ostream& file) { write_csv(*areas, file); });
}

}  // namespace geo::jobs
