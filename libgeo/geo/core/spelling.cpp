#include "geo/core/spelling.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "geo/core/text.hpp"

namespace geo {
namespace {

Spelling spelling_in_use = Spelling::shell;

std::string with_separator(std::string_view name, char separator) {
  std::string spelt(name);
  std::ranges::replace(spelt, '-', separator);
  return spelt;
}

std::string python_name(std::string_view name) { return name == "from" ? "from_" : with_separator(name, '_'); }

/// A value that the shell needs quotes for has them already.
std::string python_value(std::string_view value) {
  const bool is_literal = parse_number(value) || value.starts_with('\'');
  return is_literal ? std::string(value) : fmt::format("\"{}\"", value);
}

}  // namespace

void use_spelling(Spelling spelling) { spelling_in_use = spelling; }

std::string flag_of(std::string_view name) { return fmt::format("{}{}", name.size() == 1 ? "-" : "--", name); }

std::string option(std::string_view name) {
  switch (spelling_in_use) {
    case Spelling::python: return fmt::format("`{}`", python_name(name));
    case Spelling::qgis:
      return fmt::format("'{}{}'", in_capitals(name.substr(0, 1)), with_separator(name.substr(1), ' '));
    default: return flag_of(name);
  }
}

std::string option(std::string_view name, std::string_view value) {
  switch (spelling_in_use) {
    case Spelling::python: return fmt::format("{}={}", python_name(name), python_value(value));
    case Spelling::qgis: return fmt::format("{} set to {}", option(name), value);
    default: return fmt::format("{} {}", flag_of(name), value);
  }
}

}  // namespace geo
