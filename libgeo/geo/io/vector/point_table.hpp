#pragma once

// Tables with positions in their columns, whatever file they come from.

#include "geo/io/table.hpp"
#include "geo/io/vector/features.hpp"

namespace geo::io {

/// Accepts a header that has the columns `xy` or, if that is empty, any that hold positions.
HeaderTest has_positions(const std::vector<std::string>& xy);

/// The error for a file in which no row passes that test.
[[noreturn]] void refuse_without_positions(const std::string& name, const std::vector<std::string>& xy);

/// A feature for each row. Longitudes and latitudes are in WGS 84, and other positions have no CRS.
FeatureTable features_of(const Table& table, const std::string& name, const std::vector<std::string>& xy);

}  // namespace geo::io
