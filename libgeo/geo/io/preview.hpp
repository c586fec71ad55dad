#pragma once

#include <string>

#include "geo/core/census.hpp"
#include "geo/core/thumbnail.hpp"

namespace geo::io {

/// The picture as a PNG within a URL.
std::string to_data_url(const Picture& picture);

/// A PNG of the map with its legend beside it, and each class's share of the map.
std::string draw_preview(const Picture& map, const Legend& legend, const Census& census);

}  // namespace geo::io
