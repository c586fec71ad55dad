#include "geo/core/labels.hpp"

#include "geo/core/error.hpp"

namespace geo {

void ZeroCount::warn(const std::string& name, bool is_known_class, Warnings& warnings) const {
  if (zeros == 0 || (2 * zeros > pixels && !is_known_class)) return;
  warnings.add(
      "{} declares no nodata, so 0 is left out, in {} ({:.1f}%); if 0 is a class give --label-nodata none, and if not, "
      "--label-nodata 0",
      name, counted(zeros, "pixel"), 100.0 * static_cast<double>(zeros) / static_cast<double>(pixels));
}

}  // namespace geo
