#include "geo/core/text.hpp"
#include "geo/report/accuracy_report.hpp"
#include "geo/report/areas_report.hpp"
#include "geo/report/charts.hpp"

namespace geo {
namespace {

/// The bar of an estimate, of which `full` fills the width.
std::string estimate_bar(const Estimate& estimate, double full = 1) {
  if (!estimate.value) return plot_cell("");
  if (estimate.low) return plot_cell(bar(*estimate.value / full, *estimate.low / full, *estimate.high / full));
  const auto end = [&](double side) {
    return estimate.ci95 ? Measure((*estimate.value + side * *estimate.ci95) / full) : std::nullopt;
  };
  return plot_cell(bar(*estimate.value / full, end(-1), end(1)));
}

std::string class_table(const Assessment& assessment, const char* unweighted) {
  const ErrorMatrix& matrix = assessment.matrix;
  std::string html = fmt::format(
      R"(<h2>Accuracy by class{}</h2><p>User's accuracy is the share of what the map calls a class that is that class; producer's, the share of a )"
      R"(class that the map finds. {}</p>)"
      R"(<table class="list"><thead><tr><th>Class</th><th>Reference {}s</th><th colspan="2">User's accuracy</th>)"
      R"(<th colspan="2">Producer's accuracy</th><th>F1</th><th>IoU</th></tr></thead>)",
      unweighted,
      assessment.has_intervals() ? "Whiskers are 95% Wilson intervals, which take each point as a random draw."
                                 : "Neighbouring pixels are no random draws, so there are no intervals.",
      assessment.unit);
  for (std::size_t i = 0; i < matrix.size(); ++i) {
    const ClassAccuracy& accuracy = assessment.accuracy.classes[i];
    const auto with_bar = [&](Measure share, double count) {
      const auto [low, high] = wilson_interval(matrix(i, i), std::max(count, 1.0));
      return cell(percent(share)) + plot_cell(assessment.has_intervals() ? bar(share, low, high) : bar(share, {}, {}));
    };
    html += "<tr>" + class_cell(matrix.classes()[i]) + cell(with_commas(matrix.in_reference(i))) +
            with_bar(accuracy.users, matrix.in_map(i)) + with_bar(accuracy.producers, matrix.in_reference(i)) +
            cell(percent(accuracy.f1)) + cell(percent(accuracy.iou)) + "</tr>\n";
  }
  return html + "</table>";
}

std::string adjusted_table(const AreaAdjusted& adjusted, const Legend& classes) {
  std::string html =
      R"(<h2>Area-adjusted estimates</h2><p>Each point is weighted by the area that it stands for, after Olofsson et al. (2014) and Stehman (2014). The intervals are 95%.</p><table class="list"><thead><tr><th>Class</th>)"
      R"(<th colspan="2">Estimated area, ha</th><th colspan="2">User's accuracy</th><th colspan="2">Producer's accuracy</th></tr></thead>)";
  const int decimals = area_decimals(adjusted);
  double largest = 0;
  for (const auto& own : adjusted.classes)
    largest = std::max(largest, own.hectares.high.value_or(own.hectares.value.value_or(0)));
  for (std::size_t i = 0; i < classes.size(); ++i) {
    const AreaAdjusted::Class& own = adjusted.classes[i];
    html += "<tr>" + class_cell(classes[i]) + cell(hectares(own.hectares, decimals)) +
            estimate_bar(own.hectares, largest) + cell(percent(own.users)) + estimate_bar(own.users) +
            cell(percent(own.producers)) + estimate_bar(own.producers) + "</tr>\n";
  }
  return html + "</table>";
}

}  // namespace

std::string report_html(const Assessment& assessment, const ReportContext& context) {
  const char* unweighted = assessment.adjusted ? ", unweighted" : "";
  const auto matrix_heading = [](const char* kind, const std::string& cells) {
    return fmt::format(
        "<h2>Error matrix{}</h2><p>{}. Rows are reference classes and columns are map classes; a cell is shaded by its "
        "share of the row.</p>",
        kind, cells);
  };
  std::string html = figure_html(context.figure);
  if (assessment.adjusted) {
    html += adjusted_table(*assessment.adjusted, assessment.matrix.classes());
    if (const auto& weighted = assessment.adjusted->weighted)
      html += matrix_heading(", area-adjusted", "Percent of the area") +
              heat_map(weighted->shares, {.factor = 100, .decimals = 2});
  }
  if (!assessment.zones.empty()) {
    constexpr std::size_t most_zones = 500;
    html += fmt::format(
        "<h2>Areas by zone</h2><p>From the points of the one sample that lie in each zone, with 95% intervals.{}</p>",
        assessment.zones.size() > most_zones ? " A CSV table has all the zones." : "");
    html += table_html(zone_rows(assessment, most_zones), 2);
  }
  html += matrix_heading(unweighted, fmt::format("Counts of {}s", assessment.unit)) + heat_map(assessment.matrix) +
          class_table(assessment, unweighted);
  if (!assessment.groups.empty()) html += "<h2>Each held out in turn</h2>" + table_html(group_rows(assessment));
  if (const MapFigure& map = context.figure; !map.panels.empty())
    html += areas_html(whole_map(map.census, map.classes));
  PageFrame frame = context.frame;
  frame.notes = assessment.notes;
  frame.headlines = headline_rows(assessment);
  return html_page(frame, html + model_html(context));
}

}  // namespace geo
