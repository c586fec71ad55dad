#pragma once

#include <memory>

#include "geo/core/labels.hpp"
#include "geo/maps/reclass.hpp"

namespace geo {

/// A raster of classes, seen through a table. `reclassing` is of all the classes that the raster holds.
std::unique_ptr<Labels> reclassed(std::unique_ptr<Labels> raster, const Reclassing& reclassing);

}  // namespace geo
