// The reports for programs and spreadsheets. The CSV file is the JSON object laid out as tables.
#include <nlohmann/json.hpp>

#include "geo/core/text.hpp"
#include "geo/report/accuracy_report.hpp"

namespace geo {
namespace {

using Json = nlohmann::ordered_json;

Json or_null(Measure measure) { return measure ? Json(*measure) : Json(); }

void put(Json& object, const std::string& key, const Estimate& estimate) {
  object[key] = or_null(estimate.value);
  object[key + "_ci95"] = or_null(estimate.ci95);
}

Json adjusted_json(const AreaAdjusted& adjusted, const Legend& classes, const Census& census) {
  Json object;
  put(object, "overall_accuracy", adjusted.overall);
  for (std::size_t i = 0; i < classes.size(); ++i) {
    Json entry = {{"id", classes[i].id},
                  {"name", classes[i].label()},
                  {"mapped_area_ha", census.knows_areas() ? Json(census.of(classes[i].id).hectares) : Json()}};
    put(entry, "area_ha", adjusted.classes[i].hectares);
    put(entry, "users_accuracy", adjusted.classes[i].users);
    put(entry, "producers_accuracy", adjusted.classes[i].producers);
    object["classes"].push_back(entry);
  }
  return object;
}

std::string cell(const Json& value) {
  if (value.is_string()) return csv_text(value.get<std::string>());
  return value.is_null() ? "" : value.dump();
}

std::string measures_csv(const Json& object, const std::string& prefix) {
  std::string text;
  for (const auto& [key, value] : object.items()) {
    if (value.is_primitive()) text += fmt::format("{}{},{}\n", prefix, key, cell(value));
  }
  return text;
}

std::string table_csv(const Json& entries, const std::string& prefix) {
  std::vector<std::string> header;
  for (const auto& [key, value] : entries[0].items())
    header.push_back(key == "id" || key == "name" ? key : prefix + key);
  std::string text = '\n' + join(header, ",") + '\n';
  for (const Json& entry : entries) {
    std::vector<std::string> cells;
    for (const Json& value : entry) cells.push_back(cell(value));
    text += join(cells, ",") + '\n';
  }
  return text;
}

}  // namespace

Json report_json(const Assessment& assessment) {
  const ErrorMatrix& matrix = assessment.matrix;
  const Accuracy& accuracy = assessment.accuracy;
  Json object = {{"count", static_cast<std::uint64_t>(matrix.total())},
                 {"overall_accuracy", accuracy.overall},
                 {"kappa", or_null(accuracy.kappa)},
                 {"kappa_variance", or_null(accuracy.kappa_variance)},
                 {"kappa_grade", accuracy.kappa ? Json(kappa_grade(*accuracy.kappa)) : Json()},
                 {"quantity_disagreement", accuracy.quantity_disagreement},
                 {"allocation_disagreement", accuracy.allocation_disagreement}};
  for (std::size_t i = 0; i < matrix.size(); ++i) {
    const ClassAccuracy& own = accuracy.classes[i];
    object["classes"].push_back({{"id", matrix.classes()[i].id},
                                 {"name", matrix.classes()[i].label()},
                                 {"users_accuracy", or_null(own.users)},
                                 {"producers_accuracy", or_null(own.producers)},
                                 {"f1", or_null(own.f1)},
                                 {"iou", or_null(own.iou)}});
    Json& row = object["matrix"].emplace_back();
    for (std::size_t j = 0; j < matrix.size(); ++j) row.push_back(static_cast<std::uint64_t>(matrix(i, j)));
  }
  if (assessment.adjusted && assessment.census)
    object["area_adjusted"] = adjusted_json(*assessment.adjusted, matrix.classes(), *assessment.census);
  object["notes"] = assessment.notes;
  return object;
}

std::string report_csv(const Assessment& assessment, const ReportContext& context) {
  const Json report = report_json(assessment);
  const std::string adjusted = "area_adjusted_";
  // Without a byte-order mark, Excel would not read the names as UTF-8.
  std::string text = "\xef\xbb\xbfmeasure,value\n" + measures_csv(report, "");
  if (assessment.adjusted) text += measures_csv(report["area_adjusted"], adjusted);
  text += table_csv(report["classes"], "");
  if (assessment.adjusted) text += table_csv(report["area_adjusted"]["classes"], adjusted);

  text += "\nreference (rows) \\ map (columns)";
  for (const Json& entry : report["classes"]) text += ',' + cell(entry["name"]);
  for (std::size_t i = 0; i < assessment.matrix.size(); ++i) {
    text += '\n' + cell(report["classes"][i]["name"]);
    for (const Json& count : report["matrix"][i]) text += ',' + cell(count);
  }
  text += '\n';
  if (!assessment.notes.empty() || !context.warnings.empty()) text += '\n';
  for (const std::string& note : assessment.notes) text += "note," + csv_text(note) + '\n';
  for (const std::string& warning : context.warnings) text += "warning," + csv_text(warning) + '\n';
  return text;
}

}  // namespace geo
