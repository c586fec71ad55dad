#include "geo/report/estimate_report.hpp"

#include "geo/report/area_table.hpp"

#include <ostream>

namespace geo {
namespace {

constexpr std::size_t most_dots = 5000;

/// A header, and then a row for each quantity.
TextRows score_rows(const EstimateValidation& validation) {
  TextRows rows{{"field", "mean", "RMSE", "bias", "R²"}};
  for (int quantity = 0; const std::string& name : validation.observed.names) {
    const RegressionScore score = score_estimates(validation.observed.values, validation.estimates, quantity++);
    const int decimals = decimals_for(score.rmse, 3);
    rows.push_back({name, with_commas(score.mean, decimals), with_commas(score.rmse, decimals),
                    with_commas(score.bias, decimals), score.r2 ? with_commas(*score.r2, 3) : "–"});
  }
  return rows;
}

/// A range between round numbers, which both axes of a chart share.
struct Axis {
  static constexpr double length = 200;
  double step;
  double low;
  int steps;

  Axis(double least, double most) {
    const double rough = most > least ? (most - least) / 7 : 1;
    const double power = std::pow(10, std::floor(std::log10(rough)));
    step = power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : rough > power ? 2 : 1);
    low = std::floor(least / step) * step;
    steps = std::max(1, static_cast<int>(std::ceil((most - low) / step)));
  }
  double operator()(double value) const { return length * (value - low) / (steps * step); }
};

std::string scatter_chart(const EstimateValidation& validation, int quantity) {
  const Quantities& plots = validation.observed;
  std::vector<float> observed(plots.values.rows);
  for (std::size_t row = 0; row < observed.size(); ++row) observed[row] = plots.values.row(row)[quantity];
  const auto [least, greatest] = std::ranges::minmax(std::span(validation.estimates.row(quantity), observed.size()));
  const Axis axis(std::min(least, std::ranges::min(observed)), std::max(greatest, std::ranges::max(observed)));
  std::string svg =
      R"svg(<svg viewBox="-56 -208 274 240" role="img"><text x="100" y="26" text-anchor="middle">observed</text>)svg"
      R"svg(<text transform="translate(-46 -100) rotate(-90)" text-anchor="middle">predicted</text>)svg";
  for (int tick = 0; tick <= axis.steps; ++tick) {
    const double value = axis.low + tick * axis.step;
    svg += fmt::format(
        R"(<path d="M{0:.1f} 0v-200M0 -{0:.1f}h200" stroke="#e2e2e2"/><text x="{0:.1f}" y="12" text-anchor="middle">{1}</text>)"
        R"(<text x="-4" y="-{0:.1f}" dy="3" text-anchor="end">{1}</text>)",
        axis(value), with_commas(value, decimals_for(axis.step, 1)));
  }
  svg += R"(<path d="M0 0L200 -200" stroke="#222" stroke-dasharray="4 3"/><g fill="#185fa5" fill-opacity=".45">)";
  for (std::size_t row = 0; row < observed.size(); row += (observed.size() + most_dots - 1) / most_dots) {
    svg += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="2"><title>{}</title></circle>)", axis(observed[row]),
                       -axis(validation.estimates.row(quantity)[row]), escape_markup(validation.titles[row]));
  }
  return fmt::format("<figure><figcaption><b>{}</b></figcaption>{}</g></svg></figure>",
                     escape_markup(plots.names[quantity]), svg);
}

}  // namespace

Json report_json(const std::shared_ptr<const EstimateValidation>& compared, LongLists& /*lists*/) {
  const EstimateValidation& validation = *compared;
  Json list = Json::array();
  for (int quantity = 0; const std::string& name : validation.observed.names) {
    const RegressionScore score = score_estimates(validation.observed.values, validation.estimates, quantity++);
    list.push_back(
        {{"field", name}, {"rmse", score.rmse}, {"bias", score.bias}, {"r2", or_null(score.r2)}, {"mean", score.mean}});
  }
  return {{"validation", list}};
}

std::string report_text(const EstimateValidation& validation) {
  return fmt::format("{}:\n{}\n", validation.method, align_columns(score_rows(validation), 1));
}

std::string report_html(const EstimateValidation& validation, const ReportContext& context) {
  std::string html = fmt::format(
      R"(<h2>Errors</h2><p>{}. The bias is the mean of predicted less observed. R² is 1 for exact estimates, and 0 for )"
      R"(ones no better than the plots' mean.</p>)",
      validation.method);
  html += table_html(score_rows(validation));
  html += fmt::format(
      R"(<h2>Predicted against observed</h2><p>A dot for each plot{}; on the dashed line the two agree. Every method )"
      R"(pulls the extremes towards the middle.</p><div class="spectra scatter">)",
      validation.titles.size() > most_dots ? " of an even selection" : "");
  for (int quantity = 0; quantity < validation.observed.values.columns; ++quantity)
    html += scatter_chart(validation, quantity);
  return html_page(context.frame, figure_html(context.figure) + html + "</div>");
}

void write_csv(const EstimateValidation& validation, std::ostream& out) {
  const Quantities& plots = validation.observed;
  out << "plot";
  for (const std::string& name : plots.names) out << ',' << csv_text(name) << ',' << csv_text(name + "_predicted");
  for (std::size_t row = 0; row < validation.titles.size(); ++row) {
    out << '\n' << csv_text(validation.titles[row]);
    for (int quantity = 0; quantity < plots.values.columns; ++quantity)
      out << fmt::format(",{},{}", plots.values.row(row)[quantity], validation.estimates.row(quantity)[row]);
  }
  out << '\n';
}

}  // namespace geo
