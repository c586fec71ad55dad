#pragma once

// Which columns of a table of samples are bands.

#include "geo/io/vector/features.hpp"

namespace geo::io {

/// Whether it has the five columns that `extract` writes before the bands.
bool is_extract(const FeatureTable& table);

/// Whether a column of this very title is taken for an id, a position, a date or a class, in any table.
bool is_reserved_title(const std::string& title);

/// The columns of numbers that hold measurements. Those `taken` serve another purpose. The others whose titles leave
/// a doubt are named in a reading.
std::vector<std::string> usual_bands(const FeatureTable& table, const std::vector<std::string>& taken,
                                     Warnings& warnings);

}  // namespace geo::io
