// The part of `Series` that chooses a device for a pass, and makes room so that no block is decoded twice.

#include "geo/engine/cpu_backend.hpp"
#include "geo/io/library.hpp"
#include "geo/io/raster/cube.hpp"
#include "geo/jobs/scenes/series.hpp"

namespace geo::jobs {

/// Of the blocks that a row of windows needs.
std::size_t Series::bytes_of_a_row() const {
  std::size_t bytes = 0;
  for (const Member& member : members_) {
    Window row = member.footprint;
    row.height = composites_[0]->info().block.height;
    bytes += member.scene->stored_bytes(row).value_or(row.pixels() * (pixel_bytes(member.scene->info().bands) - 1));
  }
  return bytes;
}

/// About how long one core takes to decode and composite so many pixels.
double Series::core_seconds(std::size_t pixels) const {
  constexpr double seconds_for_a_value = 4e-9;
  constexpr double seconds_for_jpeg_2000 = 1e-7;
  double seconds = 0;
  for (const Member& member : members_) {
    const auto values = static_cast<double>(member.footprint.pixels() * member.scene->info().bands.size());
    seconds += values * (member.scene->has_jpeg_2000() ? seconds_for_jpeg_2000 : seconds_for_a_value);
  }
  return seconds * static_cast<double>(pixels) / static_cast<double>(composites_[0]->info().grid.window().pixels());
}

void Series::foresee_decoding(const Job& job) const {
  constexpr double much_core_seconds = 300;
  const bool is_much = core_seconds(composites_[0]->info().grid.window().pixels()) > much_core_seconds;
  Listener* listener = job.engine().listener();
  if (listener && is_much && members_[0].scene->has_jpeg_2000()) listener->expects_jpeg_2000();
}

/// Blocks are decoded whole, and many at once. So there is no such pass within a limit that has no room for those,
/// and the layers are then read as sources, through GDAL's cache.
std::optional<BlockPass> Series::plan_blocks(const Pass& pass, const Budget& budget) const {
  const auto has_room = [&](const Composite* composite) {
    const RasterInfo& info = composite->info();
    const Window block = intersection({0, 0, info.block.width, info.block.height}, info.grid.window());
    return 2 * tiles_in_flight * composite->bytes_to_read(block) <= budget.bytes;
  };
  const bool shares_blocks = pass.with_halo || straddles_blocks_;
  if (budget.is_limit && (shares_blocks || !std::ranges::all_of(composites_, has_room))) return std::nullopt;
  return BlockPass{.with_halo = pass.with_halo,
                   .keeps_blocks = pass.is_followed,
                   .row_bytes = bytes_of_a_row() * (pass.with_halo ? 3 : 2),
                   .host_bytes = (budget.is_limit ? budget.cache_bytes() : budget.spare_bytes()) / composites_.size(),
                   .shares = budget.shares * static_cast<int>(composites_.size())};
}

void Series::prepare_pass(Job& job, const Pass& pass) {
  const Budget budget = own_budget(job);
  const std::optional<BlockPass> blocks = plan_blocks(pass, budget);
  // A cube's chunks are decoded on the host, in windows that suit its cache. What one pass keeps stays on its device.
  const bool may_move = blocks && cubes_.empty() && !has_chosen_device_;
  const Backend& device =
      may_move ? job.backend_for(spec_.opened_together * core_seconds(pass.region.pixels())) : cpu::backend();
  has_chosen_device_ = true;
  for (Composite* composite : composites_) {
    composite->forget_gaps();
    if (&device != &cpu::backend() && composite->read_blocks_on(device, *blocks)) {
      gpu_ = &device;
    } else {
      composite->read_blocks(blocks);
    }
  }

  const bool reads_ahead = pass.reads_all && !budget.is_limit;
  for (const Member& member : members_) member.scene->read_ahead_in(reads_ahead ? pass.region : Window());

  // A block may serve several rows of tiles, and is decoded for each unless it stays in a cache.
  const bool shares_blocks = pass.with_halo || straddles_blocks_;
  std::size_t rows_of_cubes = 0;
  for (const auto& cube : cubes_) rows_of_cubes += cube->bytes_of_a_row(shares_blocks);
  cube_cache_->set_reads_once(!shares_blocks);
  if (!cubes_.empty()) cube_cache_->set_capacity(cube_bytes_ + std::min(rows_of_cubes, budget.spare_bytes()));
  if (!shares_blocks) return;
  std::size_t shared_bytes = bytes_of_a_row() * (pass.with_halo ? 3 : 2);
  for (const Member& member : members_) shared_bytes += member.scene->shared_strip_bytes();
  io::grow_cache(std::min(shared_bytes, budget.spare_bytes()) * budget.shares);
}

const Backend& Series::device() const { return gpu_ ? *gpu_ : cpu::backend(); }

std::optional<ResidentNeeds> Series::resident_needs() const {
  std::optional<ResidentNeeds> all;
  for (const Composite* composite : composites_) {
    const std::optional<ResidentNeeds> needs = composite->resident_needs();
    if (!needs) return std::nullopt;
    all = !all ? *needs
               : ResidentNeeds{all->device_bytes + needs->device_bytes, std::min(all->most_pixels, needs->most_pixels),
                               std::min(all->saved_reading_bytes, needs->saved_reading_bytes)};
  }
  return all;
}

}  // namespace geo::jobs
