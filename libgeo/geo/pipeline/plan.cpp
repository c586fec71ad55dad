#include "geo/pipeline/plan.hpp"

#include <tbb/info.h>
#include <unistd.h>

#include <cmath>
#include <filesystem>
#include <fstream>

#include "geo/core/error.hpp"
#include "geo/core/parallel.hpp"

namespace geo {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t megabyte = 1 << 20;
constexpr int output_block = 256;
constexpr int smallest_side = 16;

/// Calls `visit` with the folder of each cgroup of `controller` that holds this process, nested ones too.
template <class Visit>
void for_each_cgroup(const std::string& controller, Visit visit) {
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::size_t path_at = line.find(":/");
    const bool unified = line.starts_with("0::");
    if (path_at == std::string::npos || (!unified && line.find(controller) > path_at)) continue;
    fs::path folder = fs::path("/sys/fs/cgroup") / (unified ? "" : controller);
    visit(folder);
    for (const fs::path& part : fs::path(line.substr(path_at + 2))) visit(folder /= part);
  }
}

/// The n-th number in the file; infinite if there is none, which is how cgroups say "no limit".
double limit_in(const fs::path& file, int n = 1) {
  std::ifstream stream(file);
  double value = 0;
  while (n-- > 0) stream >> value;
  return stream && value > 0 ? value : HUGE_VAL;
}

std::size_t available_memory() {
  double bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  for_each_cgroup("memory", [&](const fs::path& group) {
    bytes = std::min({bytes, limit_in(group / "memory.max"), limit_in(group / "memory.limit_in_bytes")});
  });
  return static_cast<std::size_t>(bytes);
}

/// Halves `tile`, keeping to whole blocks while it can, and to whole rows of a striped file.
bool shrink(Size& tile, Size block) {
  const auto halve = [](int& side, int unit) { side = side > unit ? round_up(side / 2, unit) : divide_up(side, 2); };
  const bool striped = block.width >= tile.width && block.height < smallest_side * 4;
  const bool narrower_first = tile.height <= block.height && tile.width > smallest_side &&
                              (tile.width > block.width || (tile.width >= tile.height && !striped));
  if (!narrower_first && tile.height > std::min(block.height, striped ? 1 : smallest_side)) {
    halve(tile.height, block.height);
  } else if (narrower_first || tile.width > output_block) {
    halve(tile.width, narrower_first ? block.width : output_block);
  } else {
    return false;
  }
  return true;
}

}  // namespace

int available_threads() {
  double cores = tbb::info::default_concurrency();
  for_each_cgroup("cpu", [&](const fs::path& group) {
    for (const double share : {limit_in(group / "cpu.max") / limit_in(group / "cpu.max", 2),
                               limit_in(group / "cpu.cfs_quota_us") / limit_in(group / "cpu.cfs_period_us")}) {
      if (share > 0) cores = std::min(cores, std::ceil(share));
    }
  });
  return static_cast<int>(cores);
}

Budget make_budget(int threads, std::optional<std::size_t> megabytes, std::optional<int> tile) {
  if (megabytes) return {*megabytes * megabyte, *megabytes * megabyte, tile};
  const std::size_t half = available_memory() / 2;
  return {std::min(half, std::clamp<std::size_t>(threads, 5, 16) * 128 * megabyte), half, tile};
}

TilePlan plan_tiles(const RasterInfo& source, const Window& region, const Kernel& kernel, std::size_t output_bytes,
                    const Budget& budget) {
  const TileNeeds needs = kernel.needs();
  const std::size_t input_bytes = pixel_bytes(source.bands);
  const Window block{0, 0, std::min(source.block.width, source.grid.width),
                     std::min(source.block.height, source.grid.height)};
  const std::size_t decoders = std::min<std::size_t>(reader_count(), source.grid.window().pixels() / block.pixels());
  const auto bytes_for = [&](Size tile) {
    const Window middle{region.col + (region.width - tile.width) / 2, region.row + (region.height - tile.height) / 2,
                        tile.width, tile.height};
    const std::size_t input = intersection(kernel.input_window(middle), source.grid.window()).pixels();
    const std::size_t one = input * input_bytes + std::max(input, middle.pixels()) * needs.bytes_per_pixel;
    // Output blocks that a row of tiles leaves unfinished wait for the next row.
    const bool aligned = tile.height % output_block == 0 || tile.height == region.height;
    const std::size_t waiting = aligned ? 0 : output_bytes * output_block * region.width;
    return std::min<std::size_t>(tiles_in_flight, TilePlan{region, tile}.count()) * one + waiting +
           decoders * block.pixels() * input_bytes;
  };
  const auto needed = [&](Size tile) { return bytes_for(tile) / 7 * 8; };

  RasterInfo part{.grid = {region.width, region.height}, .block = source.block};
  Size tile = budget.tile ? Size{*budget.tile, *budget.tile} : window_size(part, needs.best_pixels * 9 / 8);
  if (!budget.tile && tile.height > output_block && tile.height < region.height)
    tile.height -= tile.height % output_block;
  tile = {std::min(tile.width, region.width), std::min(tile.height, region.height)};

  Size fitting = tile;
  std::size_t least = needed(tile);
  for (Size trial = tile;;) {
    const bool fits_device = Window{0, 0, trial.width, trial.height}.pixels() <= needs.most_pixels;
    if (fits_device && needed(trial) <= budget.bytes) return {region, trial};
    if (budget.tile && fits_device && needed(trial) <= budget.most_bytes) return {region, trial};
    if (needed(trial) <= least) std::tie(least, fitting) = std::pair(needed(trial), trial);
    if ((budget.tile && fits_device) || !shrink(trial, source.block)) break;
  }
  if (least <= budget.most_bytes / 2) {
    return plan_tiles(source, region, kernel, output_bytes, {std::max(least, budget.bytes) * 2, 0, budget.tile});
  }
  if (least <= budget.most_bytes) return {region, fitting};
  throw UsageError("this job needs --memory {} or more{}", least / megabyte + 1,
                   budget.tile ? ", or a smaller --tile" : "");
}

}  // namespace geo
