#pragma once

#include <string>
#include <vector>

namespace geo::io {

/// A set of a mask's codes: these values, and all that have any of these bits.
struct Codes {
  std::vector<double> values;
  std::vector<int> bits;

  bool has(double code) const;
};

/// A product's band that says which pixels are cloud, shadow or fill.
struct QualityLayer {
  std::string name;
  Codes hidden;
  Codes fill;  ///< hidden too, but no cloud
};

/// The one that a band or a file of this name is, as "LC08_..._QA_PIXEL" or "T33TWM_SCL_20m"; else null.
const QualityLayer* find_quality_layer(const std::string& name);

}  // namespace geo::io
