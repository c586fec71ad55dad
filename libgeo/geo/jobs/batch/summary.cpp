#include "geo/jobs/batch/summary.hpp"

#include "geo/io/text_file.hpp"
#include "geo/report/text_table.hpp"

namespace geo::jobs {
namespace {

// Without a byte-order mark, Excel would not read the names as UTF-8.
constexpr std::string_view csv_start = "\xef\xbb\xbfscene,status,id,name,pixels,area_ha";
constexpr std::string_view json_start = "{\n  \"scenes\": [";

}  // namespace

Json record_json(const MapRecord& record) {
  Json json = {{"pixels", record.pixels}, {"classes", classes_json(record.classes)}, {"warnings", record.warnings}};
  if (record.clear_share) json["clear_share"] = *record.clear_share;
  return json;
}

Json scenes_json(const std::vector<SceneOutcome>& scenes) {
  Json list = Json::array();
  for (const SceneOutcome& scene : scenes) {
    Json entry = {{"scene", scene.scene}, {"status", scene.status_name()}};
    if (scene.status == SceneOutcome::Status::failed) {
      entry["error"] = scene.failure.text;
    } else {
      entry["output"] = scene.output;
      if (scene.date) entry["date"] = date_text(*scene.date);
      entry.update(record_json(scene.record));
    }
    list.push_back(entry);
  }
  return list;
}

std::string scenes_csv(const std::vector<SceneOutcome>& scenes) {
  std::string text = std::string(csv_start) + ",date,clear_share\n";
  for (const SceneOutcome& scene : scenes) {
    const std::string start = csv_text(scene.scene) + ',' + scene.status_name();
    if (scene.status == SceneOutcome::Status::failed) text += start + ",,,,,,\n";
    const std::optional<double>& clear = scene.record.clear_share;
    const std::string end = (scene.date ? date_text(*scene.date) : "") + ',' + (clear ? Json(*clear).dump() : "");
    for (const ClassEntry& entry : scene.record.classes) {
      text += fmt::format("{},{},{},{},{},{}\n", start, entry.land_class.id, csv_text(entry.land_class.label()),
                          entry.pixels.value(), entry.hectares ? Json(*entry.hectares).dump() : "", end);
    }
  }
  return text;
}

void refuse_foreign_summary(const std::string& stem) {
  for (const auto& [ending, start] : {std::pair(".csv", csv_start), std::pair(".json", json_start)}) {
    const std::string path = stem + ending;
    if (std::filesystem::exists(path) && io::read_bytes(path, start.size()) != start)
      throw UsageError("{} exists, and no batch wrote it; give --overwrite to replace it", path);
  }
}

}  // namespace geo::jobs
