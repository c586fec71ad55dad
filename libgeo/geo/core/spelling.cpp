#include "geo/core/spelling.hpp"

#include <algorithm>

#include "geo/core/captions.hpp"
#include "geo/core/text.hpp"

namespace geo {
namespace {

FrontEnd front_end_in_use = FrontEnd::shell;

std::string python_name(std::string_view name) {
  std::string spelt(name == "o" ? "output" : name == "from" ? "from_" : name);
  std::ranges::replace(spelt, '-', '_');
  return spelt;
}

/// A value that the shell needs quotes for has them already.
std::string python_value(std::string_view value) {
  const bool is_literal = parse_number(value) || value.starts_with('\'');
  return is_literal ? std::string(value) : fmt::format("\"{}\"", value);
}

}  // namespace

void spell_options_for(FrontEnd front_end) { front_end_in_use = front_end; }

std::string flag_of(std::string_view name) { return fmt::format("{}{}", name.size() == 1 ? "-" : "--", name); }

std::string option(std::string_view name) {
  switch (front_end_in_use) {
    case FrontEnd::python: return fmt::format("`{}`", python_name(name));
    case FrontEnd::qgis: return fmt::format("'{}'", caption_of(name));
    default: return flag_of(name);
  }
}

std::string option(std::string_view name, std::string_view value) {
  switch (front_end_in_use) {
    case FrontEnd::python: return fmt::format("{}={}", python_name(name), python_value(value));
    case FrontEnd::qgis: return fmt::format("{} set to {}", option(name), value);
    default: return fmt::format("{} {}", flag_of(name), value);
  }
}

}  // namespace geo
