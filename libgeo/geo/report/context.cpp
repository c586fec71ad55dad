#include "geo/report/context.hpp"

#include <fmt/format.h>

#include "geo/core/text.hpp"
#include "geo/report/accuracy_report.hpp"
#include "geo/report/charts.hpp"

namespace geo {

std::string model_html(const ReportContext& context) {
  std::string html;
  if (const std::string courses = course_charts(context.signatures); !courses.empty()) {
    html = "<h2>Classes through time</h2><p>The mean of each class's training samples in each period.</p>" + courses;
  } else if (!context.signatures.classes.empty()) {
    html = "<h2>Spectral signatures</h2><p>The mean of each class's training samples in each band.</p>" +
           spectra_chart(context.signatures) + "<p>Each class alone, with one standard deviation.</p>" +
           signature_charts(context.signatures);
  }
  if (context.importances.empty()) return html;
  html += fmt::format(
      "<h2>Band importances</h2><p>Each feature's share of the forest's decrease in Gini impurity. The out-of-bag "
      "accuracy is {}, which neighbouring samples make optimistic.</p><table class=\"list settings\">",
      percent(context.out_of_bag));
  for (const auto& [name, share] : context.importances)
    html += "<tr>" + cell(escape_markup(name)) + cell(percent(share)) + cell(bar(share, {}, {})) + "</tr>\n";
  return html + "</table>";
}

std::string model_text(const ReportContext& context) {
  std::string text = context.out_of_bag ? fmt::format("Out-of-bag accuracy: {}\n", percent(context.out_of_bag)) : "";
  for (const auto& [name, share] : context.importances)
    text += fmt::format("Importance of {}: {}\n", name, percent(share));
  return text;
}

void add_model(const ReportContext& context, Json& json) {
  if (context.out_of_bag) json["out_of_bag_accuracy"] = *context.out_of_bag;
  for (const auto& [name, share] : context.importances)
    json["importances"].push_back({{"name", name}, {"importance", share}});
}

}  // namespace geo
