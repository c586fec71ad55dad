#pragma once

#include "geo/learn/validation/cross_validation.hpp"
#include "geo/report/context.hpp"
#include "geo/report/json.hpp"

namespace geo {

/// The plots, and what each was estimated as: while it was left out, or by a map.
struct EstimateValidation {
  Quantities observed;
  std::vector<std::string> titles;  ///< of the plots
  Matrix estimates;                 ///< quantities × plots
  std::string method;               ///< "Leaving out each of 97 plots in turn"
  std::string device;
};

Json report_json(const std::shared_ptr<const EstimateValidation>& compared, LongLists& lists);
std::string report_text(const EstimateValidation& validation);
std::string report_html(const EstimateValidation& validation, const ReportContext& context);
/// A row for each plot.
void write_csv(const EstimateValidation& validation, std::ostream& out);

}  // namespace geo
