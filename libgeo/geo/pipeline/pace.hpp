#pragma once

#include <optional>

#include "geo/core/raster.hpp"

namespace geo {

/// A window of a pass, and the part of the raster that is read for it.
struct WindowRead {
  Size window;
  Size input;
};

/// Windows that are small beside the raster's blocks or the halo decode the same pixels over and over, unless the cache
/// keeps their blocks. This is the working memory whose budget has enough cache for `small` to decode less than twice
/// as much as `best`. It is 0 if no cache is needed, and none if no cache would be enough.
std::optional<std::size_t> bytes_to_keep_pace(const RasterInfo& raster, const WindowRead& small,
                                              const WindowRead& best);

}  // namespace geo
