#pragma once

#include "geo/maps/reclass.hpp"

namespace geo::io {

/// A CSV file with the columns from and to, and perhaps to_name and color.
ReclassTable read_reclass_table(const std::string& path, const std::string& encoding);

}  // namespace geo::io
