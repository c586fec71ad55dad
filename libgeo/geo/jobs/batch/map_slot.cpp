#include "geo/jobs/batch/map_slot.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstring>
#include <random>

#include "geo/core/error.hpp"
#include "geo/io/output/class_map.hpp"
#include "geo/io/text_file.hpp"
#include "geo/jobs/batch/summary.hpp"

namespace geo::jobs {
namespace {

namespace fs = std::filesystem;

constexpr int record_format = 1;

/// As it will be read back: a name that is not UTF-8 changes on the way.
Json as_stored(const Json& json) { return Json::parse(to_text(json)); }

MapRecord read_record(const Json& json) {
  MapRecord record{json.at("pixels"), {}, json.at("warnings")};
  for (const Json& entry : json.at("classes").get_ref<const Json::array_t&>()) {
    const Json& area = entry.at("area_ha");
    record.classes.push_back(
        {LandClass{entry.at("id"), entry.at("name"), parse_colour(entry.at("color").get<std::string>())},
         entry.at("samples"), entry.at("pixels").get<std::uint64_t>(),
         area.is_null() ? std::nullopt : std::optional(area.get<double>())});
  }
  return record;
}

}  // namespace

Json stamps_of(const std::vector<std::string>& files) {
  Json stamps = Json::array();
  for (const std::string& file : files) {
    const auto stamp = io::stamp_of(file);
    if (!stamp) return {};
    stamps.push_back({{"file", fs::weakly_canonical(file).string()},
                      {"size", stamp->size},
                      {"modified", stamp->modified},
                      {"changed", stamp->changed}});
  }
  return stamps;
}

MapSlot::MapSlot(const fs::path& out_dir, const std::string& name)
    : map_(out_dir / (name + ".tif")), stem_(out_dir / ".landsift" / name) {
  lock_ = open((stem_ + ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (lock_ < 0) throw OutputError("cannot write in {}: {}", out_dir.string(), std::strerror(errno));
}

MapSlot::~MapSlot() {
  std::error_code ignored;
  if (!work_.empty()) fs::remove_all(work_, ignored);
  close(lock_);
}

bool MapSlot::try_lock() {
  if (flock(lock_, LOCK_EX | LOCK_NB) == 0) {
    work_ = stem_ + ".work";
  } else if (errno != EWOULDBLOCK) {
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
  const auto stamp = io::stamp_of(map_);
  if (!stamp || !fs::exists(map_ + ".aux.xml") || !fs::exists(fs::path(map_).replace_extension(".qml"))) return {};
  return {{"size", stamp->size}, {"modified", stamp->modified}};
}

std::optional<MapRecord> MapSlot::record_from(const Json& source) const {
  if (!fs::exists(stem_ + ".json") || source["scene"].is_null() || source["mask"].is_null()) return std::nullopt;
  Json record = Json::parse(io::read_bytes(stem_ + ".json"), nullptr, false);
  if (!record.is_object() || record["format"] != record_format || record["source"] != as_stored(source) ||
      record["map"] != map_stamp())
    return std::nullopt;
  try {
    return read_record(record["result"]);
  } catch (const Json::exception&) {
    return std::nullopt;  // it is damaged, so the map is made again
  }
}

bool MapSlot::may_replace() const {
  const auto command = io::command_that_wrote(map_);
  return command ? command == "batch" : !fs::exists(map_) || fs::exists(stem_ + ".json");
}

void MapSlot::record(const Json& source, const MapRecord& result) const {
  const std::string draft = work_ + "/record.json";
  io::write_bytes(
      draft,
      to_text({{"format", record_format}, {"source", source}, {"map", map_stamp()}, {"result", record_json(result)}}));
  std::error_code error;
  fs::rename(draft, stem_ + ".json", error);
  if (error) throw OutputError("cannot write {}.json: {}", stem_, error.message());
}

}  // namespace geo::jobs
