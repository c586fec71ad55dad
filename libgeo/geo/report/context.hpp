#pragma once

#include "geo/maps/accuracy/error_matrix.hpp"
#include "geo/report/json.hpp"
#include "geo/report/map_figure.hpp"
#include "geo/report/page.hpp"
#include "geo/samples/dataset.hpp"

namespace geo {

/// What a report says besides its accuracies or areas.
struct ReportContext {
  PageFrame frame;
  MapFigure figure;  ///< it has no panels if there is no map, or no page

  // Of a model that was trained for it.
  Signatures signatures;
  Measure out_of_bag;  ///< of a forest
  std::vector<std::pair<std::string, double>> importances;
};

/// What is said of the model, in each kind of report.
std::string model_html(const ReportContext& context);
std::string model_text(const ReportContext& context);
void add_model(const ReportContext& context, Json& json);

}  // namespace geo
