#pragma once

#include "geo/io/vector/features.hpp"

namespace geo::io {

/// If the columns of `table` are the periods of another year than those of `first`, they get the names of those, by the
/// number of the period. Periods that are then of different times of year are an `InputError`.
void name_periods_like(const FeatureTable& first, FeatureTable& table, Warnings& warnings);

}  // namespace geo::io
