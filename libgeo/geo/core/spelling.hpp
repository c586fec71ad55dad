#pragma once

// Messages name options through these functions, so that each front end spells them in its own way.

#include <cstdint>
#include <string>
#include <string_view>

namespace geo {

enum class Spelling : std::uint8_t { shell, python, qgis };

/// For the whole process, before its first job. It is `shell` until then.
void use_spelling(Spelling spelling);

/// --band-scale at a shell, `band_scale` in Python, and 'Band scale' in QGIS.
std::string option(std::string_view name);

/// --allow range, allow="range", and 'Allow' set to range. `value` is as it would be typed at a shell.
std::string option(std::string_view name, std::string_view value);

/// As at a shell, whatever the front end: for a command line.
std::string flag_of(std::string_view name);

}  // namespace geo
