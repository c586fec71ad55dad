#include "geo/io/raster/scene.hpp"

#include <cmath>
#include <map>
#include <set>

#include "geo/core/findings.hpp"
#include "geo/core/kernel.hpp"
#include "geo/core/parallel.hpp"
#include "geo/features/fills.hpp"
#include "geo/features/step.hpp"
#include "geo/io/library.hpp"
#include "geo/io/raster/aligned_raster.hpp"
#include "geo/io/raster/collar.hpp"
#include "geo/io/raster/stored_file.hpp"

namespace geo::io {
namespace {

/// The product and the divisor are exact as floats, so this rounds once.
float decode_embedding(int code) { return static_cast<float>(code * std::abs(code)) / (127.5F * 127.5F); }

/// Radar that is not above 0 has no decibels, and is marked by NaN.
void decode(Plane& band, Coding coding) {
  const std::size_t pixels = band.bytes().size() / size_of(band.type());
  Plane decoded(PixelType::float32, pixels);
  const double decibels = coding == Coding::power ? 10 : 20;
  band.visit([&](const auto* stored) {
    parallel_ranges(pixels, 1 << 16, [&](std::size_t begin, std::size_t end) {
      const auto each = [&](auto convert) {
        std::transform(stored + begin, stored + end, decoded.as<float>() + begin, convert);
      };
      if (coding == Coding::embedding) {
        each([](auto code) { return decode_embedding(static_cast<int>(code)); });
      } else {
        each([=](double value) { return value > 0 ? static_cast<float>(decibels * std::log10(value)) : NAN; });
      }
    });
  });
  band = std::move(decoded);
}

}  // namespace

Scene::Scene(BandStack stack, const std::vector<int>& chosen, const SceneOptions& options, Warnings& warnings)
    : read_order_(chosen.size()),
      guesses_fills_(options.guesses_fills),
      // What `composite` has computed may well be 0.
      has_zero_fill_(options.has_zero_fill && stack.metadata("LANDSIFT_COMMAND") != "composite") {
  if (options.scale && !std::isnormal(*options.scale)) throw UsageError("{} cannot be 0", option("band-scale"));
  stack.open(chosen);
  stack.override_units(chosen, options.scale, options.offset);
  stack.check_stacking(chosen, warnings);
  stack.report(warnings);
  const MaskSpec& mask = options.mask;
  MaskSources masks = find_masks(stack, chosen, options);
  open_bands(stack, chosen, options, warnings);
  open_masks(std::move(masks), stack, options, warnings);
  find_stored_files();
  for (const Delivery& delivery : stack.deliveries()) {
    if (!delivery.metadata.empty()) paths_.push_back(delivery.metadata);
  }
  for (const auto& own : masks_) {
    info_.decoder_bytes += own->decoder_bytes();
    info_.mask_bytes += own->pixel_bytes();
  }
  if (mask.buffer > 0 && !options.is_masked_later &&
      std::ranges::none_of(masks_, [](const auto& own) { return own->buffer() > 0; }))
    warnings.add("{} widens nothing: {} has no cloud mask, and no mask with values or bits", option("mask-buffer"),
                 info_.name);
  const bool knows_its_fill = options.nodata || info_.bands[0].nodata || !guesses_fills_;
  if (options.refuses_doubts && !knows_its_fill) refuse_undeclared_collar(*this);
}

void Scene::open_bands(BandStack& stack, const std::vector<int>& chosen, const SceneOptions& options,
                       Warnings& warnings) {
  std::vector<BandRequest> requests(stack.files_.size(),
                                    {.extra_nodata = options.nodata, .hides_integer_fill = guesses_fills_});
  for (int file = 0; file < std::ssize(requests); ++file) {
    for (int i = 0; i < std::ssize(chosen); ++i) {
      const BandCatalogue::Entry& origin = stack.entry(chosen[i]);
      if (origin.file != file) continue;
      requests[file].bands.push_back(origin.band);
      requests[file].product_nodata = origin.facts.nodata;
      read_order_[i] = static_cast<int>(read_types_.size());
      read_types_.push_back(stack.file_of(chosen[i]).info().bands[origin.band].type);
      if (origin.facts.coding != Coding::linear) coded_.emplace_back(i, origin.facts.coding);
    }
  }
  RasterInfo frame = stack.finest(chosen);
  if (options.grid) {
    // Strips stay strips.
    if (frame.block.width >= frame.grid.width) frame.block.width = options.grid->width;
    frame = {.name = "the grid", .grid = *options.grid, .block = frame.block};
  }
  info_ = {.name = stack.name(), .grid = frame.grid, .block = frame.block};
  for (const int position : chosen) {
    info_.bands.push_back(stack.bands()[position]);
    band_sources_.push_back(stack.file_of(position).info().name);
  }

  const Readers readers = options.readers.value_or(
      Readers{std::clamp(most_open_files() / static_cast<int>(requests.size()), 1, reader_count())});
  std::size_t resampling_bytes = 0;
  for (std::size_t i = 0; i < requests.size(); ++i) {
    if (requests[i].bands.empty()) continue;
    const RasterFile& file = *stack.files_[i].raster;
    paths_.push_back(file.path());
    parts_.push_back(
        std::make_unique<AlignedRaster>(std::move(stack.files_[i].raster), requests[i], frame, readers, warnings));
    info_.decoder_bytes += file.decoder_bytes();
    info_.cached_bytes += file.cached_bytes(parts_.back()->bands());
    info_.reading_bytes += parts_.back()->reading_bytes();
    resampling_bytes = std::max(resampling_bytes, parts_.back()->resampling_bytes());
    info_.reads_overlap |= file.is_jpeg_2000() || file.has_deep_blocks();
    info_.wants_whole_blocks |= file.has_deep_blocks();
    if (!parts_.back()->map().may_overlap(info_.grid.window())) {
      throw InputError(
          "{} ({}) does not overlap {} ({}); the files of a scene are stacked as bands, not mosaicked as with {}",
          file.info().name, describe_extent(file.info().grid), frame.name, describe_extent(frame.grid),
          option("period"));
    }
  }
  info_.decoder_bytes += resampling_bytes;
  // With few threads, the scenes that are read side by side keep them all busy.
  reads_files_at_once_ = has_jpeg_2000() || (options.readers && thread_count() > 2 && parts_.size() > 1);
  if (reads_files_at_once_) info_.mask_bytes += parts_.size();
  if (!has_jpeg_2000() || options.readers) return;
  const int blocks_in_tile =
      std::min(divide_up(thread_count(), tiles_in_flight), divide_up(frame.grid.width, frame.block.width));
  info_.block.width *= blocks_in_tile;
}

Size Scene::largest_block() const {
  const auto is_twice = [&](const auto& part) {
    const RasterInfo& file = part->file().info();
    return part->map().coarseness() == 2 && file.block.height == info_.block.height && !part->file().is_jpeg_2000();
  };
  const int factor = std::ranges::any_of(parts_, is_twice) ? 2 : 1;
  return {info_.block.width * factor, info_.block.height * factor};
}

void Scene::prepare_pass(const Window& region, bool with_halo, std::size_t spare_bytes, int jobs) {
  std::size_t row_of_blocks = 0;
  for (const auto& part : parts_) {
    const RasterInfo& file = part->file().info();
    part->file().set_reads_once(!with_halo && part->map().shift());
    if (part->file().is_jpeg_2000())
      row_of_blocks += Window{0, 0, file.grid.width, file.block.height}.pixels() * (pixel_bytes(part->bands()) - 1);
  }
  // The blocks of a coarser band straddle two rows of tiles, and a halo reaches into the rows above and below.
  const std::size_t cache_bytes = std::min(row_of_blocks * (with_halo ? 4 : 2) + shared_strip_bytes(), spare_bytes);
  grow_cache(cache_bytes * jobs);
  spare_bytes -= cache_bytes;

  constexpr std::size_t small_part = 8;
  if (region.pixels() * small_part < info_.grid.window().pixels()) return;
  std::vector<RasterFile*> deflated;
  for (const auto& part : parts_) {
    const std::size_t bytes = part->file().inflated_bytes();
    if (bytes == 0 || bytes > spare_bytes) continue;
    spare_bytes -= bytes;
    deflated.push_back(&part->file());
  }
  parallel_each(deflated.size(), [&](std::size_t i) { deflated[i]->inflate(); });
}

bool Scene::has_jpeg_2000() const {
  return std::ranges::any_of(parts_, [](const auto& part) { return part->file().is_jpeg_2000(); });
}

std::size_t Scene::shared_strip_bytes() const {
  std::size_t bytes = 0;
  for (const auto& part : parts_) bytes += part->shared_strip_bytes();
  return bytes;
}

Scene::~Scene() = default;

bool Scene::has_cloud_mask() const {
  return std::ranges::any_of(masks_, [](const auto& mask) { return mask->is_cloud_mask(); });
}

Tile Scene::read_masks(const Window& window) const {
  Tile tile = all_of(window);
  for (const auto& mask : masks_) mask->apply(tile);
  return tile;
}

/// Each part has a tile of its own meanwhile, since all of them clear pixels in `valid`.
void Scene::read_parts_at_once(Tile& tile) const {
  std::vector<Tile> own(parts_.size());
  std::multimap<int, std::function<void()>, std::greater<>> by_block_size;
  for (std::size_t part = 0, band = 0; part < parts_.size(); ++part) {
    own[part].window = tile.window;
    own[part].valid = tile.valid;
    for (const std::size_t end = band + parts_[part]->bands().size(); band < end; ++band)
      own[part].bands.push_back(std::move(tile.bands[band]));
    for (auto& task : parts_[part]->read_tasks(own[part], 0))
      by_block_size.emplace(parts_[part]->file().info().block.height, std::move(task));
  }
  // The largest blocks go first, so that the threads finish together.
  std::vector<std::function<void()>> tasks;
  for (auto& [size, task] : by_block_size) tasks.push_back(std::move(task));
  std::atomic<std::size_t> next = 0;
  parallel_each(tasks.size(), [&](std::size_t) { tasks[next++](); });

  tile.bands.clear();
  for (Tile& piece : own) std::ranges::move(piece.bands, std::back_inserter(tile.bands));
  parallel_ranges(tile.valid.size(), 1 << 16, [&](std::size_t begin, std::size_t end) {
    std::uint8_t* valid = tile.valid.data();
    for (const Tile& piece : own)
      std::transform(valid + begin, valid + end, &piece.valid[begin], valid + begin, std::bit_and());
  });
}

Tile Scene::fill(Tile tile) const {
  for (const auto& mask : masks_) mask->apply(tile);
  if (reads_files_at_once_) {
    read_parts_at_once(tile);
  } else {
    for (std::size_t first_band = 0; const auto& part : parts_) {
      part->read_into(tile, first_band);
      first_band += part->bands().size();
    }
  }
  std::vector<Plane> ordered;
  for (const int index : read_order_) ordered.push_back(std::move(tile.bands[index]));
  tile.bands = std::move(ordered);
  for (const double fill : possible_fills()) {
    if (hide_where_all_bands_are(tile, fill)) note_fill(fill);
  }
  parallel_each(coded_.size(), [&](std::size_t i) { decode(tile.bands[coded_[i].first], coded_[i].second); });
  for (const auto& [band, coding] : coded_) {
    if (coding == Coding::embedding) continue;
    const float* values = tile.bands[band].as<float>();
    for (std::size_t pixel = 0; pixel < tile.valid.size(); ++pixel)
      tile.valid[pixel] &= std::isnan(values[pixel]) ? 0 : 1;
  }
  return tile;
}

std::vector<double> Scene::possible_fills() const {
  if (!guesses_fills_) return {};
  const Band& first = info_.bands[0];
  std::vector<double> fills;
  if (has_zero_fill_ && first.nodata != 0 && is_zero_a_fill(read_types_)) fills.push_back(0);
  if (first.nodata != usual_fill) fills.push_back(usual_fill);
  if (const auto top = top_of_16_bits(read_types_[read_order_[0]]); top && !first.nodata) fills.push_back(*top);
  return fills;
}

void Scene::note_fill(double fill) const {
  const std::scoped_lock lock(mutex_);
  fills_found_.insert(fill);
}

Tile Scene::read(const Window& window) const {
  Tile tile(window, read_types_);
  std::ranges::fill(tile.valid, 1);
  return fill(std::move(tile));
}

Tile Scene::read_where(const Tile& wanted) const {
  Tile tile(wanted.window, read_types_);
  std::ranges::copy(wanted.valid, tile.valid.begin());
  return fill(std::move(tile));
}

void Scene::exchange(Findings& findings) const {
  for (const auto& part : parts_) part->file().exchange(findings);
  for (const auto& mask : masks_) mask->exchange(findings);
  findings.exchange(fills_found_);
}

void Scene::report(Warnings& warnings) const {
  for (const auto& part : parts_) part->file().report(warnings);
  for (const double fill : fills_found_) {
    warnings.add_reading("{} has pixels that are {} in every band; they are taken as nodata, unless {} is given",
                         info_.name, fill, option("nodata", "none"));
  }
}

}  // namespace geo::io
