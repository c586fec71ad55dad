#pragma once

#include "geo/io/labels.hpp"
#include "geo/maps/census.hpp"

namespace geo::io {

/// The values that mean "unlabelled" in a label raster that declares no nodata.
struct Unlabelled {
  std::vector<double> values;
  std::uint64_t zeros = 0;  ///< the pixels of 0, if that is one of them
};

/// By the rules of docs/labels.md, from a census of all its values. `has_nan` is whether it also holds NaN or the
/// extreme of its type. An `InputError` if the values can be read in two ways.
Unlabelled find_unlabelled(const Labels& raster, const Census& census, bool has_nan, const LabelSpec& spec,
                           Warnings& warnings);

}  // namespace geo::io
