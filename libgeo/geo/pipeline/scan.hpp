#pragma once

#include "geo/pipeline/plan.hpp"

namespace geo {

/// One pass over sources that share a grid, to gather a result from them: samples, counts or a picture.
struct Scan {
  const RasterInfo& raster;                  ///< windows cover its grid, and keep to its blocks
  std::vector<const RasterSource*> sources;  ///< those of which a tile may be in hand at once
  std::size_t scratch_bytes_per_pixel = 0;   ///< what the visitor takes beside the tiles
  std::size_t best_pixels = std::size_t{1} << 22;
  int windows_at_once = 1;  ///< in `scan_ahead`

  WorkingBytes bytes() const;
};

/// For a quick look: small windows that cover all of a small region, or are spread evenly over a large one, row by row.
std::vector<Window> spread_windows(const Window& region);

/// Calls `visit` with each window in turn, row by row, as large as the budget allows. The visitor reads what it wants
/// of the window, often nothing, and both reading and its own work may use all threads.
void scan(const Scan& pass, const Budget& budget, const std::function<void(const Window&)>& visit,
          const Progress& progress = {});

/// The same, but `read` is called for several windows at once. What it returns is called for one at a time, in turn.
using ScanStep = std::function<void()>;
void scan_ahead(const Scan& pass, const Budget& budget, const std::function<ScanStep(const Window&)>& read,
                const Progress& progress = {});

}  // namespace geo
