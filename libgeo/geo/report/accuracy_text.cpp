#include <cmath>

#include "geo/core/text.hpp"
#include "geo/report/accuracy_report.hpp"
#include "geo/report/area_table.hpp"

namespace geo {
namespace {

constexpr std::size_t widest_printed_matrix = 20;

std::string short_label(const LandClass& land_class) {
  return land_class.name.empty() ? "" : fmt::format("{:.40}", land_class.name);
}

std::string matrix_text(const ErrorMatrix& matrix, const char* unweighted) {
  if (matrix.size() > widest_printed_matrix)
    return fmt::format("The error matrix is too wide to print; {} and {} have it.\n", option("json"), option("report"));
  TextRows rows{{"", "reference \\ map"}};
  std::vector<std::string> totals{"", "total"};
  for (std::size_t i = 0; i < matrix.size(); ++i) {
    const LandClass& land_class = matrix.classes()[i];
    rows[0].push_back(std::to_string(land_class.id));
    totals.push_back(with_commas(matrix.in_map(i)));
    std::vector<std::string> row{std::to_string(land_class.id), short_label(land_class)};
    for (std::size_t j = 0; j < matrix.size(); ++j) row.push_back(with_commas(matrix(i, j)));
    row.push_back(with_commas(matrix.in_reference(i)));
    rows.push_back(row);
  }
  rows[0].emplace_back("total");
  totals.push_back(with_commas(matrix.total()));
  rows.push_back(totals);
  return fmt::format("Error matrix{} (rows are reference classes, columns are map classes)\n{}", unweighted,
                     align_columns(rows, 2));
}

std::string adjusted_text(const AreaAdjusted& adjusted, const Legend& classes) {
  const int decimals = area_decimals(adjusted);
  TextRows rows{{"id", "class", "area, ha", "share", "user's", "producer's"}};
  for (std::size_t i = 0; i < classes.size(); ++i) {
    const AreaAdjusted::Class& own = adjusted.classes[i];
    rows.push_back({std::to_string(classes[i].id), short_label(classes[i]), hectares(own.hectares, decimals),
                    percent(own.share), percent(own.users), percent(own.producers)});
  }
  return (adjusted.classes[0].share.low ? "Area-adjusted, with 95% intervals\n" : "Area-adjusted\n") +
         align_columns(rows, 2);
}

void add_measures(const Accuracy& accuracy, const std::string& kind, bool has_intervals, TextRows& rows) {
  const std::string interval = has_intervals && accuracy.kappa_variance
                                   ? fmt::format(" ± {:.3f}", z95 * std::sqrt(*accuracy.kappa_variance))
                                   : "";
  rows.insert(
      rows.end(),
      {{"Kappa" + kind,
        accuracy.kappa ? fmt::format("{:.3f}{} ({})", *accuracy.kappa, interval, kappa_grade(*accuracy.kappa)) : "–"},
       {"Quantity disagreement" + kind, percent(accuracy.quantity_disagreement)},
       {"Allocation disagreement" + kind, percent(accuracy.allocation_disagreement)}});
}

}  // namespace

std::string percent(Measure share) { return share ? fmt::format("{:.1f}%", 100 * *share) : "–"; }

std::string percent(const Estimate& share) {
  if (share.low) return fmt::format("{} ({:.1f} to {:.1f})", percent(share.value), 100 * *share.low, 100 * *share.high);
  return percent(share.value) + (share.ci95 ? fmt::format(" ± {:.1f}", 100 * *share.ci95) : "");
}

int area_decimals(const AreaAdjusted& adjusted) {
  std::vector<double> areas;
  for (const auto& own : adjusted.classes) areas.push_back(own.hectares.value.value_or(0));
  return area_decimals(areas);
}

std::string hectares(const Estimate& area, int decimals) {
  if (!area.value) return "–";
  if (!area.low) return with_commas(*area.value, decimals);
  return fmt::format("{} ({} to {})", with_commas(*area.value, decimals), with_commas(*area.low, decimals),
                     with_commas(*area.high, decimals));
}

TextRows headline_rows(const Assessment& assessment) {
  const std::vector<std::string> compared{
      "Compared", counted(static_cast<std::size_t>(assessment.matrix.total()), assessment.unit)};
  const std::string overall = percent(assessment.accuracy.overall);
  TextRows rows{{"Overall accuracy", overall}};
  if (!assessment.adjusted) {
    add_measures(assessment.accuracy, "", assessment.has_intervals(), rows);
  } else {
    rows = {{"Overall accuracy, area-adjusted", percent(assessment.adjusted->overall)}};
    if (const auto& weighted = assessment.adjusted->weighted)
      add_measures(weighted->accuracy, ", area-adjusted", false, rows);
    rows.push_back({"Overall accuracy, plain", overall + " unweighted"});
  }
  rows.push_back(compared);
  return rows;
}

TextRows group_rows(const Assessment& assessment) {
  TextRows rows{{assessment.group_word, "samples", "accuracy"}};
  for (const Assessment::Group& group : assessment.groups)
    rows.push_back({group.name, with_commas(static_cast<double>(group.count)), percent(group.overall)});
  return rows;
}

TextRows zone_rows(const Assessment& assessment, std::size_t most_zones) {
  const auto shown = std::span(assessment.zones).first(std::min(assessment.zones.size(), most_zones));
  const int decimals = area_decimals(std::vector<ZoneCovers>(shown.begin(), shown.end()));
  TextRows rows{{"zone", "class", "mapped, ha", "estimated, ha"}};
  for (const Assessment::Zone& zone : shown) {
    for (std::size_t i = 0; const LandClass& land_class : assessment.matrix.classes()) {
      rows.push_back({i == 0 ? fmt::format("{} ({})", zone.name, counted(zone.points, "point")) : "",
                      land_class.label(), with_commas(zone.of(land_class.id).hectares, decimals),
                      hectares(zone.hectares[i], decimals)});
      ++i;
    }
  }
  return rows;
}

std::string report_text(const Assessment& assessment) {
  const Legend& classes = assessment.matrix.classes();
  const char* unweighted = assessment.adjusted ? ", unweighted" : "";
  TextRows rows{{"id", "class", "user's", "producer's", "F1", "IoU"}};
  for (std::size_t i = 0; i < classes.size(); ++i) {
    const ClassAccuracy& accuracy = assessment.accuracy.classes[i];
    rows.push_back({std::to_string(classes[i].id), short_label(classes[i]), percent(accuracy.users),
                    percent(accuracy.producers), percent(accuracy.f1), percent(accuracy.iou)});
  }
  const std::string counts = fmt::format("{}\nAccuracy by class{}\n{}", matrix_text(assessment.matrix, unweighted),
                                         unweighted, align_columns(rows, 2));
  const std::string headlines = align_columns(headline_rows(assessment), 2);
  std::string text = assessment.adjusted
                         ? fmt::format("{}\n{}\n{}", headlines, adjusted_text(*assessment.adjusted, classes), counts)
                         : counts + '\n' + headlines;
  if (!assessment.zones.empty()) {
    constexpr std::size_t most_zones = 20;
    text += "\nAreas by zone, with 95% intervals\n" + align_columns(zone_rows(assessment, most_zones), 2) +
            other_zones_text(assessment.zones.size(), most_zones);
  }
  if (!assessment.groups.empty()) text += "\nEach held out in turn\n" + align_columns(group_rows(assessment), 1);
  for (const std::string& note : assessment.notes) text += '\n' + note;
  return assessment.notes.empty() ? text : text + '\n';
}

}  // namespace geo
