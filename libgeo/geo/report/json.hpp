#pragma once

#include <functional>
#include <iosfwd>
#include <nlohmann/json.hpp>
#include <optional>

namespace geo {

using Json = nlohmann::ordered_json;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

/// Lists whose items are made only as they are written. As a `Json`, a million hits would take 500 MB.
class LongLists {
 public:
  /// What stands for the list as the value of a key, in a document that `write` is given.
  Json add(std::size_t count, std::function<Json(std::size_t)> item);

  /// Indented, and with a final line break. Bytes that are not UTF-8, as in some file names, become replacement
  /// characters.
  void write(const Json& document, std::ostream& out) const;

 private:
  void write(const Json& value, const std::string& line_start, std::ostream& out) const;

  std::vector<std::pair<std::size_t, std::function<Json(std::size_t)>>> lists_;
};

/// A cell that is empty for null.
std::string value_for_csv(const Json& value);

/// A document without long lists, written in the same way.
std::string to_text(const Json& document);

}  // namespace geo
