#pragma once

#include <memory>
#include <string>

#include "geo/accuracy/assessment.hpp"
#include "geo/learn/signature.hpp"
#include "geo/report/json.hpp"
#include "geo/report/text_table.hpp"

namespace geo {

/// What a report says besides the assessment.
struct ReportContext {
  std::string title;
  std::vector<std::pair<std::string, std::string>> settings;
  std::vector<std::string> warnings;
  Signatures signatures;
  Measure out_of_bag;  ///< of a forest
  std::vector<std::pair<std::string, double>> importances;
  Measure cloud_share;  ///< if the map's picture shows clouds
  std::string map_url;  ///< data: URLs of the assessment's pictures; empty if it has none
  std::string disagreement_url;
};

/// The error matrix goes into `lists`.
Json report_json(const std::shared_ptr<const Assessment>& assessment, LongLists& lists);
std::string report_text(const Assessment& assessment);

// The files of a report.
void write_json(const std::shared_ptr<const Assessment>& assessment, const ReportContext& context, std::ostream& out);
void write_text(const Assessment& assessment, const ReportContext& context, std::ostream& out);
void write_csv(const Assessment& assessment, const ReportContext& context, std::ostream& out);

/// After an empty line, with `corner` above the rows' names.
void write_csv(const ErrorMatrix& matrix, const std::string& corner, std::ostream& out);

/// One page that needs no other file.
std::string report_html(const Assessment& assessment, const ReportContext& context);

/// "58.3%", or "–" if undefined.
std::string percent(Measure share);

/// The overall measures as (name, value) rows.
TextRows headline_rows(const Assessment& assessment);

int area_decimals(const AreaAdjusted& adjusted);
/// "21,158 ± 6,158".
std::string hectares(const Estimate& area, int decimals);
std::string percent(const Estimate& share);

}  // namespace geo
