#include "geo/pipeline/scan.hpp"

#include <tbb/parallel_pipeline.h>

#include "geo/core/cancel.hpp"
#include "geo/pipeline/pace.hpp"

namespace geo {
namespace {

/// Smaller windows would decode each block many times, and save little.
constexpr std::size_t fewest_pixels = 1 << 14;

/// The sizes to try, the largest first.
std::vector<Size> sizes_of(const Scan& pass) {
  Size best = window_size(pass.raster, pass.best_pixels);
  while (Window{0, 0, best.width, best.height}.pixels() > pass.raster.most_pixels && shrink(best, pass.raster.block)) {
  }
  std::vector<Size> sizes{best};
  for (Size size = sizes[0]; shrink(size, pass.raster.block) && !is_too_small(size, pass.raster) &&
                             Window{0, 0, size.width, size.height}.pixels() >= fewest_pixels;)
    sizes.push_back(size);
  return sizes;
}

std::size_t scan_bytes(const Scan& pass, Size size) {
  const Grid& grid = pass.raster.grid;
  const Window middle = intersection(
      grid.window(), {(grid.width - size.width) / 2, (grid.height - size.height) / 2, size.width, size.height});
  std::size_t bytes = 0;
  for (const RasterSource* source : pass.sources) bytes += source->bytes_to_read(middle);
  return pass.windows_at_once * bytes + middle.pixels() * pass.scratch_bytes_per_pixel;
}

TilePlan plan_scan(const Scan& pass, const Budget& budget) {
  const std::vector<Size> sizes = sizes_of(pass);
  const std::size_t least = budget.needed_for(scan_bytes(pass, sizes.back()));
  budget.require(pass.bytes());
  // If even the smallest windows overrun a default budget, they would be slow and save little.
  std::size_t allowed = std::max(budget.bytes, (budget.is_limit ? 1 : 2) * least);
  for (const Size size : sizes) {
    if (!budget.is_limit && is_one_wanted_block(size, pass.raster, pass.raster.grid.size()))
      allowed = std::max(allowed, std::min(budget.needed_for(scan_bytes(pass, size)), budget.most_bytes));
  }
  return {pass.raster.grid.window(), *std::ranges::find_if(sizes, [&](Size size) {
            return budget.needed_for(scan_bytes(pass, size)) <= allowed;
          })};
}

}  // namespace

WorkingBytes Scan::bytes() const {
  const std::vector<Size> sizes = sizes_of(*this);
  std::size_t at_pace = scan_bytes(*this, sizes[0]);
  for (const Size size : sizes) {
    if (const auto for_cache = bytes_to_keep_pace(raster, {size, size}, {sizes[0], sizes[0]}))
      at_pace = std::min(at_pace, std::max(*for_cache, scan_bytes(*this, size)));
  }
  return {scan_bytes(*this, sizes.back()), at_pace};
}

std::vector<Window> spread_windows(const Window& region) {
  constexpr int across = 6;
  static constexpr int side = 64;
  const auto stretches = [](int first, int length) {
    std::vector<std::pair<int, int>> all;
    for (int step = 0; step < across; ++step) {
      const int start = length <= across * side ? step * side : length * (2 * step + 1) / (2 * across) - side / 2;
      if (start < length) all.emplace_back(first + start, std::min(side, length - start));
    }
    return all;
  };
  std::vector<Window> windows;
  for (const auto& [row, height] : stretches(region.row, region.height)) {
    for (const auto& [col, width] : stretches(region.col, region.width)) windows.push_back({col, row, width, height});
  }
  return windows;
}

void scan(const Scan& pass, const Budget& budget, const std::function<void(const Window&)>& visit,
          const Progress& progress) {
  const TilePlan plan = plan_scan(pass, budget);
  for (std::size_t index = 0; index < plan.count(); ++index) {
    throw_if_cancelled();
    visit(plan[index]);
    if (progress) progress(static_cast<double>(index + 1) / static_cast<double>(plan.count()));
  }
}

void scan_ahead(const Scan& pass, const Budget& budget, const std::function<ScanStep(const Window&)>& read,
                const Progress& progress) {
  if (pass.windows_at_once == 1)
    return scan(
        pass, budget, [&](const Window& window) { read(window)(); }, progress);
  const TilePlan plan = plan_scan(pass, budget);
  const CancelFlag* cancel = CancelScope::current();
  std::size_t begun = 0;
  std::size_t done = 0;
  const auto count_stage = [&](tbb::flow_control& flow) {
    if (begun == plan.count()) flow.stop();
    return begun++;
  };
  const auto read_stage = [&](std::size_t index) {
    const CancelScope scope(cancel);
    throw_if_cancelled();
    return read(plan[index]);
  };
  const auto step_stage = [&](const ScanStep& step) {
    const CancelScope scope(cancel);
    step();
    if (progress) progress(static_cast<double>(++done) / static_cast<double>(plan.count()));
  };
  using tbb::filter_mode;
  tbb::parallel_pipeline(pass.windows_at_once,
                         tbb::make_filter<void, std::size_t>(filter_mode::serial_in_order, count_stage) &
                             tbb::make_filter<std::size_t, ScanStep>(filter_mode::parallel, read_stage) &
                             tbb::make_filter<ScanStep, void>(filter_mode::serial_in_order, step_stage));
}

}  // namespace geo
