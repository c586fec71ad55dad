#include "geo/accuracy/disagreement.hpp"
#include "geo/core/text.hpp"
#include "geo/report/accuracy_report.hpp"
#include "geo/report/area_table.hpp"
#include "geo/report/charts.hpp"
#include "geo/report/page.hpp"
#include "geo/report/preview.hpp"

namespace geo {
namespace {

std::string class_cell(const LandClass& land_class) {
  return "<tr><td>" + swatch(land_class.shade(), land_class.label()) + "</td>";
}

/// The bar of an estimate, of which `full` fills the width.
std::string estimate_bar(const Estimate& estimate, double full = 1) {
  if (!estimate.value) return plot_cell("");
  const auto end = [&](double side) {
    return estimate.ci95 ? Measure((*estimate.value + side * *estimate.ci95) / full) : std::nullopt;
  };
  return plot_cell(bar(*estimate.value / full, end(-1), end(1)));
}

std::string maps(const Assessment& assessment, const ReportContext& context) {
  if (context.map_url.empty()) return "";
  std::string legend;
  for (const LandClass& land_class : assessment.map_legend)
    legend += "<li>" + swatch(land_class.shade(), land_class.label()) + "</li>";
  if (context.cloud_share) legend += "<li>" + swatch(cloud_colour, cloud_label(*context.cloud_share)) + "</li>";
  std::string html = fmt::format(R"(<h2>Map</h2><div class="maps"><figure><img alt="The class map" src="{}"></figure>)",
                                 context.map_url);
  if (!context.disagreement_url.empty()) {
    html += fmt::format(
        R"(<figure><img alt="Where the map disagrees with the reference" src="{}"><figcaption>{} &ensp; {} &ensp; {}</figcaption></figure>)",
        context.disagreement_url, swatch(DisagreementMap::disagree, "disagrees with the reference"),
        swatch(DisagreementMap::agree, "agrees"), swatch(DisagreementMap::unchecked, "no reference"));
  }
  return html + R"(</div><ul class="legend">)" + legend + "</ul>";
}

std::string class_table(const Assessment& assessment) {
  const ErrorMatrix& matrix = assessment.matrix;
  std::string html = fmt::format(
      R"(<h2>Accuracy by class</h2><p>User's accuracy is the share of what the map calls a class that is that class; producer's, the share of a )"
      R"(class that the map finds. Whiskers are 95% Wilson intervals, which take each {} as an independent random draw; neighbouring pixels are not.</p>)"
      R"(<table class="list"><thead><tr><th>Class</th><th>Reference {}s</th><th colspan="2">User's accuracy</th>)"
      R"(<th colspan="2">Producer's accuracy</th><th>F1</th><th>IoU</th></tr></thead>)",
      assessment.unit, assessment.unit);
  for (std::size_t i = 0; i < matrix.size(); ++i) {
    const ClassAccuracy& own = assessment.accuracy.classes[i];
    const auto with_bar = [&](Measure share, double count) {
      const auto [low, high] = wilson_interval(matrix(i, i), std::max(count, 1.0));
      return cell(percent(share)) + plot_cell(bar(share, low, high));
    };
    html += class_cell(matrix.classes()[i]) + cell(with_commas(matrix.in_reference(i))) +
            with_bar(own.users, matrix.in_map(i)) + with_bar(own.producers, matrix.in_reference(i)) +
            cell(percent(own.f1)) + cell(percent(own.iou)) + "</tr>\n";
  }
  return html + "</table>";
}

std::string adjusted_table(const AreaAdjusted& adjusted, const Legend& classes) {
  std::string html =
      R"(<h2>Area-adjusted estimates</h2><p>After Olofsson et al. (2014), with 95% intervals.</p><table class="list"><thead><tr><th>Class</th>)"
      R"(<th colspan="2">Estimated area, ha</th><th colspan="2">User's accuracy</th><th colspan="2">Producer's accuracy</th></tr></thead>)";
  const int decimals = area_decimals(adjusted);
  double largest = 0;
  for (const auto& own : adjusted.classes)
    largest = std::max(largest, own.hectares.value.value_or(0) + own.hectares.ci95.value_or(0));
  for (std::size_t i = 0; i < classes.size(); ++i) {
    const AreaAdjusted::Class& own = adjusted.classes[i];
    html += class_cell(classes[i]) + cell(hectares(own.hectares, decimals)) + estimate_bar(own.hectares, largest) +
            cell(percent(own.users)) + estimate_bar(own.users) + cell(percent(own.producers)) +
            estimate_bar(own.producers) + "</tr>\n";
  }
  return html + "</table>";
}

std::string area_table(const Census& census, const Legend& legend) {
  std::string html =
      R"(<h2>Mapped areas</h2><p>Counted on the map, and so biased by its errors.</p><table class="list"><thead><tr><th>Class</th>)"
      R"(<th>Pixels</th><th>Area, ha</th><th colspan="2">Share of the pixels</th></tr></thead>)";
  for (const LandClass& land_class : legend) {
    const Cover cover = census.of(land_class.id);
    const Measure share = ratio(static_cast<double>(cover.pixels), static_cast<double>(census.pixels()));
    html += class_cell(land_class) + cell(with_commas(static_cast<double>(cover.pixels))) +
            cell(hectares({census.knows_areas() ? Measure(cover.hectares) : std::nullopt},
                          area_decimals(census.classes()))) +
            cell(percent(share)) + estimate_bar({share}) + "</tr>\n";
  }
  return html + "</table>";
}

std::string importance_table(const ReportContext& context) {
  std::string html = fmt::format(
      "<h2>Band importances</h2><p>Each feature's share of the forest's decrease in Gini impurity. The out-of-bag "
      "accuracy "
      "is {}, which neighbouring samples make optimistic.</p><table class=\"list settings\">",
      percent(context.out_of_bag));
  for (const auto& [name, share] : context.importances)
    html += "<tr>" + cell(escape_markup(name)) + cell(percent(share)) + cell(bar(share, {}, {})) + "</tr>\n";
  return html + "</table>";
}

}  // namespace

std::string report_html(const Assessment& assessment, const ReportContext& context) {
  std::string html = maps(assessment, context);
  html += fmt::format(
      "<h2>Error matrix</h2><p>Counts of {}s. Rows are reference classes and columns are map classes; a cell is shaded "
      "by its share of the row.</p>",
      assessment.unit);
  html += heat_map(assessment.matrix) + class_table(assessment);
  if (assessment.adjusted) html += adjusted_table(*assessment.adjusted, assessment.matrix.classes());
  if (assessment.census) html += area_table(*assessment.census, assessment.map_legend);
  if (const std::string courses = course_charts(context.signatures); !courses.empty()) {
    html += "<h2>Classes through time</h2><p>The mean of each class's training samples in each period.</p>" + courses;
  } else if (!context.signatures.classes.empty()) {
    html +=
        "<h2>Spectral signatures</h2><p>The mean of each class's training samples in each band, and one standard "
        "deviation.</p>";
    html += signature_charts(context.signatures);
  }
  if (!context.importances.empty()) html += importance_table(context);
  return html_page({context.title, context.settings, context.warnings, assessment.notes, headline_rows(assessment)},
                   html);
}

}  // namespace geo
