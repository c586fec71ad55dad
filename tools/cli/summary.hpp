#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace landsift {

using Json = nlohmann::ordered_json;

/// What a command did, for programs and for people.
struct Summary {
  Json json = Json::object();
  std::string text;
};

/// Bytes that are not UTF-8, as in some file names, become replacement characters.
inline std::string to_text(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n'; }

}  // namespace landsift
