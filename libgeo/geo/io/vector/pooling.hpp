#pragma once

#include <functional>

#include "geo/io/labels.hpp"

namespace geo::io {

/// One table of all the layers, whose coordinates are already on one grid. It gains the field "layer", which holds the
/// classes if the layers have no field of their own. A `UsageError` if they may not be meant to go together.
FeatureTable pool_layers(std::vector<FeatureTable> layers, const LabelSpec& spec, Warnings& warnings);

/// The pooled features of a vector file, in the pixel coordinates of a raster.
struct PlacedFeatures {
  FeatureTable table;
  std::function<std::string()> explain_miss;  ///< if none lies on the raster, with the extents of both
};

PlacedFeatures read_onto(const LabelSpec& spec, const RasterInfo& target, Warnings& warnings);

}  // namespace geo::io
