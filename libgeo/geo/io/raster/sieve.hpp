#pragma once

#include <functional>
#include <string>

namespace geo::io {

/// Merges each patch of fewer than `min_pixels` in the class map at `from` into its largest neighbour, and writes the
/// bare pixels to `to`. It is GDAL's sieve, which holds a record for each patch.
void sieve(const std::string& from, const std::string& to, int min_pixels, int connectivity,
           const std::function<void(double)>& progress);

}  // namespace geo::io
