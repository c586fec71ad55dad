#pragma once

// The style of a layer of polygons, where QGIS looks for it.

#include <string>

#include "geo/core/error.hpp"

namespace geo::io {

/// The table of styles in a GeoPackage, and its column for QGIS's own.
inline constexpr const char* style_table = "layer_styles";
inline constexpr const char* style_column = "styleQML";

/// Makes `qml` the default style of the file that is written at `staged` and will be at `path`. A GeoPackage holds it,
/// and another format has it beside it, unless that name is taken, as by the style of a map.
void add_style(const std::string& staged, const std::string& path, const std::string& qml, Warnings& warnings);

}  // namespace geo::io
