#include "geo/commands/batch/summary.hpp"

#include "geo/io/text_file.hpp"
#include "geo/report/text_table.hpp"

namespace geo::commands {
namespace {

const std::string csv_start = std::string(byte_order_mark) + "scene,status,id,name,pixels,area_ha";
const std::string json_start = "{\n  \"scenes\": [";

}  // namespace

Json record_json(const MapRecord& record) {
  Json json = {{"pixels", record.pixels}, {"classes", classes_json(record.classes)}, {"warnings", record.warnings}};
  if (!record.fields.empty()) json["fields"] = record.fields;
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
      if (scene.by_zone) {
        Json& zones = entry["zones"] = Json::array();
        for (std::size_t i = 0; i < scene.by_zone->zones.size(); ++i) zones.push_back(zone_json(*scene.by_zone, i));
      }
    }
    list.push_back(entry);
  }
  return list;
}

std::string scenes_csv(const std::vector<SceneOutcome>& scenes, bool with_zones) {
  std::string text = csv_start + (with_zones ? ",date,clear_share,zone\n" : ",date,clear_share\n");
  const char* no_zone = with_zones ? ",\n" : "\n";
  for (const SceneOutcome& scene : scenes) {
    const std::string start = csv_text(scene.scene) + ',' + scene.status_name();
    if (scene.status == SceneOutcome::Status::failed) text += start + ",,,,,," + no_zone;
    const std::optional<double>& clear = scene.record.clear_share;
    const std::string end = (scene.date ? date_text(*scene.date) : "") + ',' + (clear ? Json(*clear).dump() : "");
    for (const ClassEntry& entry : scene.record.classes) {
      text += fmt::format("{},{},{},{},{},{}{}", start, entry.land_class.id, csv_text(entry.land_class.label()),
                          entry.pixels.value(), entry.hectares ? Json(*entry.hectares).dump() : "", end, no_zone);
    }
    for (const std::string& field : scene.record.fields)
      text += fmt::format("{},,{},{},,{}{}", start, csv_text(field), scene.record.pixels, end, no_zone);
    if (!scene.by_zone) continue;
    for (const auto& [zone, covers] : scene.by_zone->zones) {
      for (const auto& [id, cover] : covers)
        text += fmt::format("{},{},{},{}\n", start, csv_cells(*scene.by_zone, id, cover), end, csv_text(zone));
    }
  }
  return text;
}

void refuse_foreign_summary(const std::string& stem) {
  for (const auto& [ending, start] : {std::pair(".csv", csv_start), std::pair(".json", json_start)}) {
    const std::string path = stem + ending;
    if (std::filesystem::exists(path) && io::read_bytes(path, start.size()) != start)
      throw UsageError("{} exists, and no batch wrote it; give {} to replace it", path, option("overwrite"));
  }
}

}  // namespace geo::commands
