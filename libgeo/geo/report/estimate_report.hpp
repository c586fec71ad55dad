#pragma once

#include "geo/learn/validation/cross_validation.hpp"
#include "geo/report/json.hpp"
#include "geo/report/page.hpp"

namespace geo {

/// The plots, and what each was estimated as while it was left out.
struct EstimateValidation {
  Quantities observed;
  std::vector<std::string> titles;  ///< of the plots
  Matrix estimates;                 ///< quantities × plots
  std::string method;               ///< "each of 97 plots"
  std::string device;
};

Json validation_json(const EstimateValidation& validation);
std::string validation_text(const EstimateValidation& validation);
std::string validation_html(const EstimateValidation& validation, const PageFrame& frame);
/// A row for each plot.
void write_csv(const EstimateValidation& validation, std::ostream& out);

}  // namespace geo
