#pragma once

// Tables with positions in their columns, whatever file they come from.

#include "geo/io/table.hpp"
#include "geo/io/vector/features.hpp"

namespace geo::io {

/// Accepts a header that has the `class_column` of `spec`, or else its `xy`, or else any that hold positions.
HeaderTest header_test(const VectorSpec& spec);

/// The error for a file in which no row passes that test.
[[noreturn]] void refuse_without_header(const std::string& name, const VectorSpec& spec);

/// A feature for each row. Longitudes and latitudes are in WGS 84, and other positions have no CRS.
FeatureTable features_of(Table table, const std::string& name, const VectorSpec& spec);

}  // namespace geo::io
