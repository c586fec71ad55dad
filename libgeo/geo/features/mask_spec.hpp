#pragma once

#include <string>
#include <vector>

namespace geo {

/// Without values or bits, a raster hides the pixels where it is 0, nodata or absent, unless it is a known quality
/// layer. Polygons count as 1 inside and 0 outside.
struct MaskSpec {
  std::string path;
  std::vector<double> values;  ///< that hide a pixel
  std::vector<int> bits;       ///< any of which does, counted from 0
  std::string band;            ///< by number or name; without a path, one of the scene's
  int buffer = 0;              ///< what values, bits or a quality layer hide grows by this many of the scene's pixels

  bool has_codes() const { return !values.empty() || !bits.empty(); }
};

}  // namespace geo
