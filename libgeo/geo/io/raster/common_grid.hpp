#pragma once

#include "geo/core/error.hpp"
#include "geo/core/raster.hpp"
#include "geo/features/scene_recipe.hpp"

namespace geo::io {

/// The grid that covers all of `rasters`, in the first one's CRS and on its lattice, at the finest resolution; or as
/// the recipe's `grid`, `crs`, `resolution` and `crop` say. A raster that is far from the others is an `InputError`,
/// unless the recipe sets the extent.
Grid common_grid(const std::vector<RasterInfo>& rasters, const SceneRecipe& recipe, Warnings& warnings);

/// A window of `grid` that holds all the pixels that `raster` has; empty if it has none.
Window footprint_on(const Grid& grid, const RasterInfo& raster);

}  // namespace geo::io
