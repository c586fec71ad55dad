#pragma once

// The means and totals of a map of quantities, as a whole or by zone.

#include <ostream>

#include "geo/maps/quantity_totals.hpp"
#include "geo/report/context.hpp"

namespace geo {

/// The zones go into `lists`.
Json report_json(const std::shared_ptr<const QuantityTotals>& totals, LongLists& lists);
/// With no more than so many zones.
std::string report_text(const QuantityTotals& totals, std::size_t most_zones = SIZE_MAX);
/// A row for each quantity of each zone.
void write_csv(const QuantityTotals& totals, std::ostream& out, const std::vector<std::string>& warnings = {});
std::string report_html(const QuantityTotals& totals, const ReportContext& context);

}  // namespace geo
