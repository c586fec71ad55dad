#pragma once

// Messages name options through these functions, so that each front end spells them in its own way.

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace geo {

enum class FrontEnd : std::uint8_t { shell, python, qgis };

/// For the whole process, before its first job. It is `shell` until then.
void spell_options_for(FrontEnd front_end);

/// --band-scale at a shell, `band_scale` in Python, and 'Band scale' in QGIS.
std::string option(std::string_view name);

/// --allow range, allow="range", and 'Allow' set to range. `value` is as it would be typed at a shell.
std::string option(std::string_view name, std::string_view value);

template <class Number>
requires std::is_arithmetic_v<Number> std::string option(std::string_view name, Number value) {
  return option(name, fmt::to_string(value));
}

/// As at a shell, whatever the front end: for a command line.
std::string flag_of(std::string_view name);

}  // namespace geo
