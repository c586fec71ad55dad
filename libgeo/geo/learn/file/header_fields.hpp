#pragma once

// The fields of a model's header, as its reader and its upgrades take them. What is out of range is `Malformed`.

#include "geo/learn/file/model_header.hpp"

namespace geo {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KeptFile, option, before, path, after, checksum)

namespace header_fields {

using nlohmann::json;

inline constexpr std::size_t most_training_points = 1024;

inline int whole_value(const json& value, const char* key, std::int64_t low, std::int64_t high) {
  if (!value.is_number_integer() || value.get<double>() < static_cast<double>(low) ||
      value.get<double>() > static_cast<double>(high)) {
    throw Malformed("'{}' is not a whole number from {} to {}", key, low, high);
  }
  return value.get<int>();
}

inline int whole(const json& object, const char* key, std::int64_t low, std::int64_t high) {
  return whole_value(object.at(key), key, low, high);
}

inline ClassId class_id(const json& object) {
  return whole(object, "id", -std::numeric_limits<ClassId>::max(), std::numeric_limits<ClassId>::max());
}

inline const json& list(const json& object, const char* key, std::size_t least, std::size_t most) {
  const json& value = object.at(key);
  if (!value.is_array() || value.size() < least || value.size() > most)
    throw Malformed("'{}' is not a list of {} to {}", key, least, most);
  return value;
}

inline json to_header(const TrainingMarks& marks) {
  json object = {{"cell", marks.cell}, {"bits", marks.bits}, {"marks", json::array()}};
  for (const auto& [hash, id] : marks.marks) object["marks"].push_back({{"hash", hash}, {"id", id}});
  return object;
}

}  // namespace header_fields
}  // namespace geo
