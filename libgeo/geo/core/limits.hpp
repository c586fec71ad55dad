#pragma once

namespace geo::limits {

inline constexpr int bands = 1024;
inline constexpr int neighbours = 255;
inline constexpr int classes = 4096;
inline constexpr int samples = 50'000'000;
inline constexpr int raster_side = 1 << 21;

}  // namespace geo::limits
