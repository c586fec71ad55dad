#include <cmath>
#include <ostream>

#include "geo/core/text.hpp"
#include "geo/report/accuracy_report.hpp"

namespace geo {
namespace {

constexpr std::size_t widest_printed_matrix = 20;

std::string short_label(const LandClass& land_class) {
  return land_class.name.empty() ? "" : fmt::format("{:.40}", land_class.name);
}

std::string matrix_text(const ErrorMatrix& matrix) {
  if (matrix.size() > widest_printed_matrix)
    return "The error matrix is too wide to print; --json and --report have it.\n";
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
  return "Error matrix (rows are reference classes, columns are map classes)\n" + align_columns(rows, 2);
}

}  // namespace

std::string percent(Measure share) { return share ? fmt::format("{:.1f}%", 100 * *share) : "–"; }

std::string percent(const Estimate& share) {
  return percent(share.value) + (share.ci95 ? fmt::format(" ± {:.1f}", 100 * *share.ci95) : "");
}

std::string hectares(const Estimate& area) {
  if (!area.value) return "–";
  const int decimals = *area.value >= 1000 ? 0 : 2;
  return with_commas(*area.value, decimals) + (area.ci95 ? " ± " + with_commas(*area.ci95, decimals) : "");
}

TextRows headline_rows(const Assessment& assessment) {
  const Accuracy& accuracy = assessment.accuracy;
  const std::string kappa =
      accuracy.kappa ? fmt::format("{:.3f} ± {:.3f} ({})", *accuracy.kappa,
                                   z95 * std::sqrt(accuracy.kappa_variance.value_or(0)), kappa_grade(*accuracy.kappa))
                     : "–";
  TextRows rows{{assessment.adjusted ? "Overall accuracy, plain" : "Overall accuracy", percent(accuracy.overall)},
                {"Kappa", kappa},
                {"Quantity disagreement", percent(accuracy.quantity_disagreement)},
                {"Allocation disagreement", percent(accuracy.allocation_disagreement)},
                {"Compared", counted(static_cast<std::size_t>(assessment.matrix.total()), assessment.unit)}};
  if (assessment.adjusted)
    rows.insert(rows.begin(), {"Overall accuracy, area-adjusted", percent(assessment.adjusted->overall)});
  return rows;
}

std::string report_text(const Assessment& assessment) {
  const Legend& classes = assessment.matrix.classes();
  TextRows rows{{"id", "class", "user's", "producer's", "F1", "IoU"}};
  for (std::size_t i = 0; i < classes.size(); ++i) {
    const ClassAccuracy& own = assessment.accuracy.classes[i];
    rows.push_back({std::to_string(classes[i].id), short_label(classes[i]), percent(own.users), percent(own.producers),
                    percent(own.f1), percent(own.iou)});
  }
  std::string text = fmt::format("{}\nAccuracy by class\n{}", matrix_text(assessment.matrix), align_columns(rows, 2));
  if (assessment.adjusted) {
    rows = {{"id", "class", "area, ha", "user's", "producer's"}};
    for (std::size_t i = 0; i < classes.size(); ++i) {
      const AreaAdjusted::Class& own = assessment.adjusted->classes[i];
      rows.push_back({std::to_string(classes[i].id), short_label(classes[i]), hectares(own.hectares),
                      percent(own.users), percent(own.producers)});
    }
    text += "\nArea-adjusted, with 95% intervals\n" + align_columns(rows, 2);
  }
  text += '\n' + align_columns(headline_rows(assessment), 2);
  for (const std::string& note : assessment.notes) text += '\n' + note;
  return assessment.notes.empty() ? text : text + '\n';
}

void write_text(const Assessment& assessment, const ReportContext& context, std::ostream& out) {
  out << report_text(assessment);
  if (context.out_of_bag) out << fmt::format("Out-of-bag accuracy: {}\n", percent(context.out_of_bag));
  for (const auto& [name, share] : context.importances)
    out << fmt::format("Importance of {}: {}\n", name, percent(share));
  for (const std::string& warning : context.warnings) out << fmt::format("Warning: {}.\n", warning);
}

}  // namespace geo
