#include "geo/accuracy/disagreement.hpp"
#include "geo/core/text.hpp"
#include "geo/report/accuracy_report.hpp"
#include "geo/report/charts.hpp"
#include "geo/report/preview.hpp"

namespace geo {
namespace {

constexpr const char* style = R"(
*{box-sizing:border-box;print-color-adjust:exact;-webkit-print-color-adjust:exact}
body{font:15px/1.45 system-ui,sans-serif;color:#1c1c1c;background:#fff;max-width:1240px;margin:0 auto;padding:24px}
h1{font-size:1.6em;margin:0 0 .6em;overflow-wrap:anywhere}
h2{font-size:1.15em;margin:1.7em 0 .4em;border-bottom:1px solid #ccc;break-after:avoid}
p{margin:.3em 0 .7em;color:#555;break-after:avoid}
figure{margin:0;break-inside:avoid}
.cards{display:flex;flex-wrap:wrap;gap:10px}
.cards div{background:#f2f5f8;border-radius:6px;padding:8px 14px}.cards b{display:block;font-size:1.25em}
.notes{background:#fff7e0;border-left:4px solid #e0a800;padding:8px 12px 8px 30px;overflow-wrap:anywhere}
.maps{display:grid;grid-template-columns:1fr 1fr;gap:18px}
.maps img{width:100%;max-height:620px;object-fit:contain;image-rendering:pixelated;border:1px solid #ccc}
.legend{columns:15em;list-style:none;padding:0;margin:.4em 0;font-size:.9em}.legend li{break-inside:avoid}
.swatch{display:inline-block;width:.85em;height:.85em;margin:0 .4em -.08em 0;border:1px solid #777}
table{border-collapse:collapse;font-variant-numeric:tabular-nums}tr{break-inside:avoid}
.list{width:100%}.list td,.list th{padding:3px 8px;border-bottom:1px solid #e6e6e6;text-align:right;white-space:nowrap}
.list td:first-child,.list th:first-child,.settings td{text-align:left;white-space:normal;overflow-wrap:anywhere}
.list th[colspan]{text-align:center}.list td:first-child{min-width:11em}.list .plot{width:16%}.settings td:first-child{width:14em}
.bar{position:relative;height:12px;background:#eee}.bar s,.bar u{position:absolute;top:0;left:0;height:100%}
.bar s{background:#7fb0dc}.bar u{border:solid #111;border-width:0 1px;background:linear-gradient(#111,#111) center/100% 1px no-repeat}
.scroll{overflow-x:auto;break-inside:avoid}
.matrix td{text-align:right;padding:5px 9px}.matrix th{font-weight:400}.matrix .axis{font-weight:700}
.matrix .hit{font-weight:700}.matrix .sum{color:#555}.matrix .left{text-align:right;padding-right:6px}
.matrix span{display:inline-block;overflow:hidden;text-overflow:ellipsis;white-space:nowrap;vertical-align:bottom}
.left span{max-width:16em}.top{vertical-align:bottom;padding-bottom:4px}
.top span,.side span{writing-mode:vertical-rl;transform:rotate(180deg);max-height:14em}
.dense{font-size:min(12px,calc(400px/var(--n)))}.dense td{padding:.4em .1em;min-width:2.2em;text-align:center}
.dense td:not([colspan]){border:1px solid #eee}.dense .hit{font-weight:400}
.spectra{display:grid;grid-template-columns:repeat(auto-fill,minmax(210px,1fr));gap:6px 14px;font-size:.9em}
.courses{grid-template-columns:repeat(auto-fill,minmax(300px,1fr))}
svg{width:100%;font-size:9px;fill:#555}
@media print{body{font-size:11px;padding:0}.scroll{overflow:visible}.dense{font-size:min(9px,calc(215px/var(--n)))}}
@media screen and (max-width:700px){.maps{grid-template-columns:1fr}}
)";

std::string class_cell(const LandClass& land_class) {
  return "<tr><td>" + swatch(land_class.shade(), land_class.label()) + "</td>";
}
std::string cell(const std::string& text) { return "<td>" + text + "</td>"; }
std::string plot(const std::string& html) { return R"(<td class="plot">)" + html + "</td>"; }

/// The bar of an estimate, of which `full` fills the width.
std::string estimate_bar(const Estimate& estimate, double full = 1) {
  if (!estimate.value) return plot("");
  const auto end = [&](double side) {
    return estimate.ci95 ? Measure((*estimate.value + side * *estimate.ci95) / full) : std::nullopt;
  };
  return plot(bar(*estimate.value / full, end(-1), end(1)));
}

std::string overview(const Assessment& assessment, const ReportContext& context) {
  std::string html = R"(<div class="cards">)";
  for (const auto& row : headline_rows(assessment)) html += fmt::format("<div>{}<b>{}</b></div>", row[0], row[1]);
  html += "</div>";
  std::string notes;
  for (const std::string& warning : context.warnings) notes += "<li>Warning: " + escape_markup(warning) + ".</li>";
  for (const std::string& note : assessment.notes) notes += "<li>" + escape_markup(note) + "</li>";
  return notes.empty() ? html : html + R"(<ul class="notes">)" + notes + "</ul>";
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
      return cell(percent(share)) + plot(bar(share, low, high));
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
  double largest = 0;
  for (const auto& own : adjusted.classes)
    largest = std::max(largest, own.hectares.value.value_or(0) + own.hectares.ci95.value_or(0));
  for (std::size_t i = 0; i < classes.size(); ++i) {
    const AreaAdjusted::Class& own = adjusted.classes[i];
    html += class_cell(classes[i]) + cell(hectares(own.hectares)) + estimate_bar(own.hectares, largest) +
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
    const Census::Cover cover = census.of(land_class.id);
    const Measure share = ratio(static_cast<double>(cover.pixels), static_cast<double>(census.pixels()));
    html += class_cell(land_class) + cell(with_commas(static_cast<double>(cover.pixels))) +
            cell(hectares({census.knows_areas() ? Measure(cover.hectares) : std::nullopt})) + cell(percent(share)) +
            estimate_bar({share}) + "</tr>\n";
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
  std::string html = fmt::format(R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<title>{0}</title><style>{1}</style></head><body><h1>{0}</h1>
)",
                                 escape_markup(context.title), style);
  html += overview(assessment, context) + maps(assessment, context);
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
  html += R"(<h2>Inputs and settings</h2><table class="list settings">)";
  for (const auto& [name, value] : context.settings)
    html += "<tr>" + cell(escape_markup(name)) + cell(escape_markup(value)) + "</tr>\n";
  return html + "</table></body></html>\n";
}

}  // namespace geo
