#pragma once

#include <ostream>

#include "geo/maps/history/history.hpp"
#include "geo/report/context.hpp"

namespace geo {

Json report_json(const std::shared_ptr<const History>& history, LongLists& lists);
std::string report_text(const History& history);
/// A row for each class of each year.
void write_csv(const History& history, std::ostream& out, const std::vector<std::string>& warnings = {});
/// The figure's panels are the maps of the first and the last year, and then the year of change.
std::string report_html(const History& history, const ReportContext& context);

}  // namespace geo
