// The reports for programs and spreadsheets. Both have the same measures, under the same names.
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>
#include <ostream>

#include "geo/core/text.hpp"
#include "geo/report/accuracy_report.hpp"
#include "geo/report/area_table.hpp"

namespace geo {
namespace {

void put(Json& object, const std::string& key, const Estimate& estimate) {
  object[key] = or_null(estimate.value);
  object[key + "_ci95"] = or_null(estimate.ci95);
}

/// All but the count are null if `accuracy` is.
Json overall_measures(const Assessment& assessment, const Accuracy* accuracy) {
  static const Accuracy undefined;
  const Accuracy& own = accuracy ? *accuracy : undefined;
  const auto if_defined = [&](double share) { return accuracy ? Json(share) : Json(); };
  return {{"count", static_cast<std::uint64_t>(assessment.matrix.total())},
          {"overall_accuracy", if_defined(own.overall)},
          {"kappa", or_null(own.kappa)},
          {"kappa_variance", or_null(own.kappa_variance)},
          {"kappa_grade", own.kappa ? Json(kappa_grade(*own.kappa)) : Json()},
          {"quantity_disagreement", if_defined(own.quantity_disagreement)},
          {"allocation_disagreement", if_defined(own.allocation_disagreement)}};
}

Json class_measures(const Assessment& assessment, const Accuracy* accuracy) {
  Json entries;
  for (std::size_t i = 0; i < assessment.matrix.size(); ++i) {
    const LandClass& land_class = assessment.matrix.classes()[i];
    const auto own = [&](Measure ClassAccuracy::*measure) {
      return accuracy ? or_null(accuracy->classes[i].*measure) : Json();
    };
    // A weighted user's accuracy may need only the class's own stratum, and so be known where nothing else is.
    const Json users = accuracy ? own(&ClassAccuracy::users) : or_null(assessment.adjusted->classes[i].users.value);
    entries.push_back({{"id", land_class.id},
                       {"name", land_class.label()},
                       {"users_accuracy", users},
                       {"producers_accuracy", own(&ClassAccuracy::producers)},
                       {"f1", own(&ClassAccuracy::f1)},
                       {"iou", own(&ClassAccuracy::iou)}});
  }
  return entries;
}

Json adjusted_measures(const Assessment& assessment) {
  Json object;
  put(object, "overall_accuracy", assessment.adjusted->overall);
  const auto& weighted = assessment.adjusted->weighted;
  object["kappa"] = weighted ? or_null(weighted->accuracy.kappa) : Json();
  object["quantity_disagreement"] = weighted ? Json(weighted->accuracy.quantity_disagreement) : Json();
  object["allocation_disagreement"] = weighted ? Json(weighted->accuracy.allocation_disagreement) : Json();
  return object;
}

Json adjusted_class_measures(const Assessment& assessment) {
  const Census& census = *assessment.census;
  Json entries;
  for (std::size_t i = 0; const LandClass& land_class : assessment.matrix.classes()) {
    const AreaAdjusted::Class& own = assessment.adjusted->classes[i++];
    Json entry = {{"id", land_class.id},
                  {"name", land_class.label()},
                  {"mapped_area_ha", census.knows_areas() ? Json(census.of(land_class.id).hectares) : Json()}};
    put(entry, "area_ha", own.hectares);
    put(entry, "users_accuracy", own.users);
    put(entry, "producers_accuracy", own.producers);
    put(entry, "share", own.share);
    entry["area_ha_low"] = or_null(own.hectares.low);
    entry["area_ha_high"] = or_null(own.hectares.high);
    entries.push_back(entry);
  }
  return entries;
}

Json zone_class_measures(const Assessment& assessment, const Assessment::Zone& zone) {
  Json entries;
  for (std::size_t i = 0; const LandClass& land_class : assessment.matrix.classes()) {
    const Estimate& area = zone.hectares[i++];
    Json entry = {{"id", land_class.id},
                  {"name", land_class.label()},
                  {"mapped_area_ha", area_json(zone.of(land_class.id).hectares)}};
    put(entry, "area_ha", area);
    entry["area_ha_low"] = or_null(area.low);
    entry["area_ha_high"] = or_null(area.high);
    entries.push_back(entry);
  }
  return entries;
}

/// One for each class of each zone.
Json zone_measures(const Assessment& assessment) {
  Json entries;
  for (const Assessment::Zone& zone : assessment.zones) {
    for (const Json& of_class : zone_class_measures(assessment, zone)) {
      entries.push_back({{"zone", zone.name}, {"points", zone.points}});
      entries.back().update(of_class);
    }
  }
  return entries;
}

Json group_measures(const Assessment& assessment) {
  Json entries;
  for (const Assessment::Group& group : assessment.groups)
    entries.push_back({{"group", group.name}, {"count", group.count}, {"overall_accuracy", group.overall}});
  return entries;
}

template <class Cell>
std::vector<Cell> matrix_row(const ErrorMatrix& matrix, std::size_t row) {
  std::vector<Cell> cells(matrix.size());
  for (std::size_t column = 0; column < cells.size(); ++column) cells[column] = static_cast<Cell>(matrix(row, column));
  return cells;
}

std::string measures_csv(const Json& object, const std::string& prefix) {
  std::string text;
  for (const auto& [key, value] : object.items()) text += fmt::format("{}{},{}\n", prefix, key, value_for_csv(value));
  return text;
}

std::string table_csv(const Json& entries, const std::string& prefix) {
  std::vector<std::string> header;
  for (const auto& [key, value] : entries[0].items())
    header.push_back(key == "id" || key == "name" ? key : prefix + key);
  std::string text = '\n' + join(header, ",") + '\n';
  for (const Json& entry : entries) {
    std::vector<std::string> cells;
    for (const Json& value : entry) cells.push_back(value_for_csv(value));
    text += join(cells, ",") + '\n';
  }
  return text;
}

}  // namespace

Json report_json(const std::shared_ptr<const Assessment>& assessment, LongLists& lists) {
  const auto figures = [&](const Accuracy* accuracy, Json matrix) {
    Json object = overall_measures(*assessment, accuracy);
    object["classes"] = class_measures(*assessment, accuracy);
    object["matrix"] = std::move(matrix);
    return object;
  };
  const auto counts = [&] {
    return lists.add(assessment->matrix.size(), [assessment](std::size_t row) -> Json {
      return matrix_row<std::uint64_t>(assessment->matrix, row);
    });
  };
  const auto shares = [&] {
    if (!assessment->adjusted->weighted) return Json();
    return lists.add(assessment->matrix.size(), [assessment](std::size_t row) -> Json {
      return matrix_row<double>(assessment->adjusted->weighted->shares, row);
    });
  };
  Json object = figures(assessment->best_accuracy(), assessment->adjusted ? shares() : counts());
  if (assessment->adjusted) {
    object["area_adjusted"] = adjusted_measures(*assessment);
    object["area_adjusted"]["classes"] = adjusted_class_measures(*assessment);
    object["area_adjusted"]["matrix"] = shares();
    object["unweighted"] = figures(&assessment->accuracy, counts());
  }
  if (!assessment->zones.empty()) {
    object["zones"] = lists.add(assessment->zones.size(), [assessment](std::size_t index) -> Json {
      const Assessment::Zone& zone = assessment->zones[index];
      return {{"zone", zone.name}, {"points", zone.points}, {"classes", zone_class_measures(*assessment, zone)}};
    });
  }
  if (!assessment->groups.empty()) object["groups"] = group_measures(*assessment);
  object["notes"] = assessment->notes;
  return object;
}

void write_csv(const ErrorMatrix& matrix, const std::string& corner, std::ostream& out) {
  out << '\n' << corner;
  for (const LandClass& land_class : matrix.classes()) out << ',' << csv_text(land_class.label());
  for (std::size_t row = 0; row < matrix.size(); ++row)
    out << fmt::format("\n{},{:.12g}", csv_text(matrix.classes()[row].label()),
                       fmt::join(matrix_row<double>(matrix, row), ","));
  out << '\n';
}

void write_csv(const Assessment& assessment, std::ostream& out) {
  const std::string adjusted = "area_adjusted_";
  const std::string unweighted = "unweighted_";
  out << byte_order_mark << "measure,value\n";
  if (assessment.adjusted) out << measures_csv(adjusted_measures(assessment), adjusted);
  out << measures_csv(overall_measures(assessment, assessment.best_accuracy()), "");
  if (assessment.adjusted) out << measures_csv(overall_measures(assessment, &assessment.accuracy), unweighted);
  out << table_csv(class_measures(assessment, assessment.best_accuracy()), "");
  if (assessment.adjusted) {
    out << table_csv(adjusted_class_measures(assessment), adjusted)
        << table_csv(class_measures(assessment, &assessment.accuracy), unweighted);
  }
  if (!assessment.zones.empty()) out << table_csv(zone_measures(assessment), "");
  if (!assessment.groups.empty()) out << table_csv(group_measures(assessment), "");
  write_csv(assessment.matrix, "reference (rows) \\ map (columns)", out);
  if (assessment.adjusted && assessment.adjusted->weighted)
    write_csv(assessment.adjusted->weighted->shares, "area-adjusted shares: reference (rows) \\ map (columns)", out);

  if (!assessment.notes.empty()) out << '\n';
  for (const std::string& note : assessment.notes) out << "note," << csv_text(note) << '\n';
}

}  // namespace geo
