#pragma once

#include <string>

#include "geo/core/legend.hpp"

namespace geo::io {

/// The classes of a .qml file: of a raster's palette or colour ramp, or of a vector layer's categories.
Legend read_qml(const std::string& path);

/// The palette of the .qml that QGIS would load with this raster; empty if there is none.
Legend read_style_beside(const std::string& raster);

/// A QGIS style that lists just these classes.
std::string to_qml(const Legend& legend);

/// The same for polygons, whose `field` holds the ids.
std::string to_polygon_qml(const Legend& legend, const std::string& field);

/// Whether the text is as one of those wrote it, so that replacing it loses nobody's work.
bool is_own_qml(const std::string& text);

}  // namespace geo::io
