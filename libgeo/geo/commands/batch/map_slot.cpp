#include "geo/commands/batch/map_slot.hpp"

#include <random>

#include "geo/commands/batch/summary.hpp"
#include "geo/core/error.hpp"
#include "geo/core/text.hpp"
#include "geo/features/step_json.hpp"
#include "geo/io/archive.hpp"
#include "geo/io/library.hpp"
#include "geo/io/output/class_map.hpp"
#include "geo/io/remote_version.hpp"
#include "geo/io/text_file.hpp"

namespace geo::commands {
namespace {

namespace fs = std::filesystem;

constexpr int record_format = 3;

/// Format 2 has the hash of what was typed, and format 1 has that itself.
bool is_made_from(const Json& record, const MapSource& source) {
  const Json kept = record.value("source", Json());
  const Json format = record.value("format", Json());
  if (format == 1) return to_text(kept) == to_text(source.typed);
  if (format == 2) return kept == hash_of(to_text(source.typed));
  return format == record_format && kept == source.hash();
}

MapRecord read_record(const Json& json) {
  MapRecord record{json.at("pixels"), {}, json.at("warnings"), json.value("fields", std::vector<std::string>())};
  if (json.contains("clear_share")) record.clear_share = json.at("clear_share").get<double>();
  for (const Json& entry : json.at("classes").get_ref<const Json::array_t&>()) {
    const Json& area = entry.at("area_ha");
    record.classes.push_back(
        {LandClass{entry.at("id"), entry.at("name"), parse_colour(entry.at("color").get<std::string>())},
         entry.at("samples"), entry.at("pixels").get<std::uint64_t>(),
         area.is_null() ? std::nullopt : std::optional(area.get<double>())});
  }
  return record;
}

Json local_stamp(const std::string& file) {
  const auto stamp = platform::stamp_of(file);
  if (!stamp) return {};
  return {{"file", fs::weakly_canonical(file).string()},
          {"size", stamp->size},
          {"modified", stamp->modified},
          {"changed", stamp->changed}};
}

/// The query is left out, since a signature in it is renewed while the file stays the same.
Json remote_stamp(const std::string& file) {
  const auto version = io::version_on_server(file);
  if (!version) return {};
  return {{"file", without_secrets(file)}, {"version", *version}};
}

}  // namespace

std::string MapSource::hash() const {
  Json others = typed;
  others.erase("options");
  Json options = typed.value("options", Json::object());
  for (const auto& [name, values] : steps.since_reading().all_settings()) options.erase(name);
  return hash_of(to_text(others) + to_text(options) + steps_to_text(steps));
}

Json stamps_of(const std::vector<std::string>& files) {
  Json stamps = Json::array();
  for (const std::string& file : files) {
    stamps.push_back(io::is_remote(file) ? remote_stamp(file) : local_stamp(file));
    if (stamps.back().is_null()) return {};
  }
  return stamps;
}

MapSlot::MapSlot(const BatchOptions& options, const std::string& name, bool has_classes)
    : has_classes_(has_classes), stem_((fs::path(options.out_dir) / ".landsift" / name).string()) {
  const std::string outside = (fs::path(options.out_dir) / name).string();
  const auto add = [&](std::string_view suffix, bool is_wanted) {
    const std::string path = outside + std::string(suffix);
    if (!io::is_among(path, {options.scenes.reading.mask.path}))
      companions_.push_back({path, fmt::format("{}{}.mark", stem_, suffix), is_wanted});
    return is_wanted ? path : "";
  };
  files_ = {.map = outside + ".tif", .format = options.format};
  files_.confidence = add(confidence_suffix, options.confidence);
  files_.preview = add(preview_suffix, options.preview);
  try {
    lock_.emplace(stem_ + ".lock");
  } catch (const fs::filesystem_error& error) {
    throw OutputError("cannot write in {}: {}", options.out_dir, error.code().message());
  }
}

MapSlot::~MapSlot() {
  std::error_code ignored;
  if (!work_.empty()) fs::remove_all(work_, ignored);
}

bool MapSlot::try_lock() {
  using Outcome = platform::FileLock::Outcome;
  const Outcome outcome = lock_->try_lock();
  if (outcome == Outcome::locked) {
    work_ = stem_ + ".work";
  } else if (outcome == Outcome::unsupported) {
    // The file system has no locks. Two runs may then both make the map, each in a folder of its own.
    work_ = fmt::format("{}.work-{:x}", stem_, std::random_device()());
  }
  return !work_.empty();
}

std::string MapSlot::fresh_work_folder() const {
  std::error_code error;
  fs::remove_all(work_, error);
  fs::create_directory(work_, error);
  if (error) throw OutputError("cannot write {}: {}", work_, error.message());
  return work_;
}

Json MapSlot::map_stamp() const {
  const std::string& map = files_.map;
  const auto stamp = platform::stamp_of(map);
  const bool has_legend = fs::exists(map + ".aux.xml") && fs::exists(fs::path(map).replace_extension(".qml"));
  if (!stamp || (has_classes_ && !has_legend)) return {};
  return {{"size", stamp->size}, {"modified", stamp->modified}};
}

std::optional<MapRecord> MapSlot::record_from(const MapSource& source) const {
  if (!fs::exists(stem_ + ".json") || source.typed["scene"].is_null() || source.typed["mask"].is_null())
    return std::nullopt;
  for (const Companion& companion : companions_) {
    if (companion.is_wanted && !(fs::exists(companion.mark) && fs::exists(companion.path))) return std::nullopt;
  }
  Json record = Json::parse(io::read_bytes(stem_ + ".json"), nullptr, false);
  if (!record.is_object() || !is_made_from(record, source) || record["map"] != map_stamp()) return std::nullopt;

  try {
    return read_record(record["result"]);
  } catch (const Json::exception&) {
    return std::nullopt;  // it is damaged, so the map is made again
  }
}

void MapSlot::refuse_foreign_files() const {
  const auto refuse = [](const std::string& path) {
    throw OutputError("{} exists, and no batch wrote it; give {} to replace it", path, option("overwrite"));
  };
  const auto command = io::command_that_wrote(files_.map);
  if (command ? command != "batch" : fs::exists(files_.map) && !fs::exists(stem_ + ".json")) refuse(files_.map);
  for (const Companion& companion : companions_) {
    if (companion.is_wanted && fs::exists(companion.path) && !fs::exists(companion.mark)) refuse(companion.path);
  }
}

void MapSlot::claim_companions() const {
  for (std::error_code missing; const Companion& companion : companions_) {
    // One that is wanted goes too, or a kill just after this would leave it beside a record that it does not match.
    if (companion.is_wanted || fs::exists(companion.mark)) fs::remove(companion.path, missing);
    if (companion.is_wanted) {
      io::write_bytes(companion.mark, "");
    } else {
      fs::remove(companion.mark, missing);
    }
  }
}

void MapSlot::record(const MapSource& source, const MapRecord& result) const {
  const std::string draft = (fs::path(work_) / "record.json").string();
  io::write_bytes(draft, to_text({{"format", record_format},
                                  {"source", source.hash()},
                                  {"map", map_stamp()},
                                  {"result", record_json(result)}}));
  std::error_code error;
  fs::rename(draft, stem_ + ".json", error);
  if (error) throw OutputError("cannot write {}.json: {}", stem_, error.message());
}

}  // namespace geo::commands
