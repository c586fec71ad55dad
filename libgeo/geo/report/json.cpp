#include "geo/report/json.hpp"

#include "geo/report/text_table.hpp"

#include <ostream>
#include <utility>

namespace geo {
namespace {

std::string dump(const Json& value) { return value.dump(2, ' ', false, Json::error_handler_t::replace); }

}  // namespace

Json LongLists::add(std::size_t count, std::function<Json(std::size_t)> item) {
  lists_.emplace_back(count, std::move(item));
  // JSON text has no binary values, so this is nothing else.
  return count == 0 ? Json::array() : Json::binary({}, lists_.size() - 1);
}

void LongLists::write(const Json& value, const std::string& line_start, std::ostream& out) const {
  const std::string deeper = line_start + "  ";
  if (value.is_binary()) {
    const auto& [count, item] = lists_[value.get_binary().subtype()];
    for (std::size_t index = 0; index < count && out; ++index)
      write(item(index), deeper, out << (index == 0 ? '[' : ',') << deeper);
    out << line_start << ']';
  } else if (value.is_object() && !value.empty()) {
    for (char before = '{'; const auto& [key, member] : value.items())
      write(member, deeper, out << std::exchange(before, ',') << deeper << dump(key) << ": ");
    out << line_start << '}';
  } else {
    std::string text;
    for (const char letter : dump(value)) letter == '\n' ? text += line_start : text += letter;
    out << text;
  }
}

void LongLists::write(const Json& document, std::ostream& out) const {
  write(document, "\n", out);
  out << '\n';
}

std::string value_for_csv(const Json& value) {
  if (value.is_string()) return csv_text(value.get<std::string>());
  return value.is_null() ? "" : value.dump();
}

std::string to_text(const Json& document) { return dump(document) + '\n'; }

}  // namespace geo
