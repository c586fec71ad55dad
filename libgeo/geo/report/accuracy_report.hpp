#pragma once

#include <memory>
#include <string>

#include "geo/maps/accuracy/assessment.hpp"
#include "geo/report/context.hpp"

namespace geo {

/// The error matrix goes into `lists`.
Json report_json(const std::shared_ptr<const Assessment>& assessment, LongLists& lists);
std::string report_text(const Assessment& assessment);
void write_csv(const Assessment& assessment, std::ostream& out);

/// After an empty line, with `corner` above the rows' names.
void write_csv(const ErrorMatrix& matrix, const std::string& corner, std::ostream& out);

/// One page that needs no other file.
std::string report_html(const Assessment& assessment, const ReportContext& context);

/// "58.3%", or "–" if undefined.
std::string percent(Measure share);

/// The overall measures as (name, value) rows.
TextRows headline_rows(const Assessment& assessment);

/// A header, and then a row for each group.
TextRows group_rows(const Assessment& assessment);

/// The same for each class of each of the first zones.
TextRows zone_rows(const Assessment& assessment, std::size_t most_zones);

int area_decimals(const AreaAdjusted& adjusted);
/// "21,158 (15,300 to 28,400)".
std::string hectares(const Estimate& area, int decimals);
std::string percent(const Estimate& share);

}  // namespace geo
