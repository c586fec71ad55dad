#pragma once

#include <optional>
#include <string>

#include "geo/core/legend.hpp"

namespace geo::io {

/// "corine", "nlcd" or "worldcover", in any letter case.
std::optional<Legend> built_in_legend(const std::string& name);

/// A built-in legend, a CSV file with the columns id, name and color, or a QGIS style.
Legend load_legend(const std::string& name_or_path, const std::string& encoding = {});

/// A QGIS style that lists just these classes.
std::string to_qml(const Legend& legend);

/// Whether `to_qml` wrote this file, so that replacing it loses nobody's work.
bool is_own_qml(const std::string& path);

}  // namespace geo::io
