#pragma once

#include <span>

#include "geo/maps/patches.hpp"

namespace geo {

/// Straightens the stairs in the rings of all a map's patches. No border moves by more than `tolerance`, in pixels, or
/// across another, so the polygons stay valid and still meet without gaps or overlaps.
void simplify_patches(std::span<Patch> patches, Size map, double tolerance);

/// What that takes for a patch, with the patch itself.
std::size_t bytes_to_simplify(const Patch& patch);

}  // namespace geo
