#pragma once

namespace geo::limits {

inline constexpr int bands = 1024;
inline constexpr int acquisitions = 10'000;
inline constexpr int files_in_folder = 1'000'000;
inline constexpr int neighbours = 255;
inline constexpr int classes = 4096;
inline constexpr int samples = 50'000'000;
inline constexpr int surrounding_values = 1'000'000'000;
inline constexpr int filter_window = 101;
inline constexpr int context_windows = 4;
inline constexpr int mask_buffer = 200;
inline constexpr int template_side = 256;
inline constexpr int trees = 10'000;
inline constexpr int text_bytes = 1 << 30;
inline constexpr int retry_seconds = 60;
inline constexpr int raster_side = 1 << 21;

/// The largest float, written with as few digits as files give it. Programs fill with it, so it is never data.
inline constexpr float float_fill = 3.4e38F;

}  // namespace geo::limits
