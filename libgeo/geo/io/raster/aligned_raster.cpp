#include "geo/io/raster/aligned_raster.hpp"

#include <cstring>

#include <cmath>
#include <map>

#include "geo/core/cancel.hpp"
#include "geo/core/parallel.hpp"

namespace geo::io {
namespace {

constexpr std::size_t cell_pixels = 1 << 16;

/// Of a much finer file, no more than this is held at once by a reader.
constexpr std::size_t most_source_pixels = 1 << 20;
/// A finer file than this has too many pixels under a window to hold them all.
constexpr double finest_across_strips = 2.5;

Window enclosing(const Window& one, const Window& other) {
  const int col = std::min(one.col, other.col);
  const int row = std::min(one.row, other.row);
  return {col, row, std::max(one.end_col(), other.end_col()) - col, std::max(one.end_row(), other.end_row()) - row};
}

void invalidate_outside(Tile& tile, const Window& part, const Window& kept) {
  if (kept == part) return;
  for (int row = part.row; row < part.end_row(); ++row) {
    std::uint8_t* valid = &tile.valid[tile.window.offset(part.col, row)];
    const bool crosses = !kept.empty() && row >= kept.row && row < kept.end_row();
    std::fill(valid, valid + (crosses ? kept.col - part.col : part.width), 0);
    if (crosses) std::fill(valid + (kept.end_col() - part.col), valid + part.width, 0);
  }
}

/// Whether each source column serves two of the target's, as those of Sentinel-2's 20 m bands do.
bool doubles_columns(const GridMap::Lookup& lookup) {
  std::int64_t col = 0;
  return lookup.pitch == 0 && lookup.offsets.size() % 2 == 0 &&
         std::ranges::all_of(lookup.offsets, [&](std::int64_t offset) { return offset == col++ / 2; });
}

template <class T>
void double_each(const T* __restrict from, std::size_t count, T* __restrict to) {
  for (std::size_t i = 0; i < count; ++i) to[2 * i] = to[2 * i + 1] = from[i];
}

/// Calls `use(offset in the tile, values)` with each row of `cell` as the lookup takes it `from` its source: 0 where
/// that has no pixel. Rows that repeat, as those of a coarser band do, are gathered once.
template <class T, class Use>
void gather_rows(const Window& tile, const Window& cell, const GridMap::Lookup& lookup, const T* from, Use use) {
  std::vector<T> values(cell.width);
  const bool doubles = doubles_columns(lookup);
  for (int row = 0; row < cell.height; ++row) {
    const std::int64_t start = lookup.row_offsets[row];
    const bool is_new = row == 0 || lookup.pitch > 0 || start != lookup.row_offsets[row - 1];
    if (is_new && doubles && start >= 0) {
      double_each(from + start, values.size() / 2, values.data());
    } else if (is_new) {
      const std::int64_t* offsets = &lookup.offsets[row * lookup.pitch];
      std::transform(offsets, offsets + cell.width, values.begin(),
                     [=](std::int64_t offset) { return start < 0 || offset < 0 ? T{} : from[start + offset]; });
    }
    use(tile.offset(cell.col, cell.row + row), values);
  }
}

/// `source` has the pixels that `lookup` takes for a `cell` of the tile.
void resample(const Tile& source, const GridMap::Lookup& lookup, const Window& cell, Tile& tile,
              std::size_t first_band) {
  gather_rows(tile.window, cell, lookup, source.valid.data(),
              [to = tile.valid.data()](std::size_t first, const auto& valid) {
                std::transform(valid.begin(), valid.end(), to + first, to + first, std::bit_and());
              });
  for (std::size_t band = 0; band < source.bands.size(); ++band) {
    tile.bands[first_band + band].visit([&]<class T>(T* to) {
      gather_rows(tile.window, cell, lookup, source.bands[band].as<T>(),
                  [to](std::size_t first, const std::vector<T>& values) { std::ranges::copy(values, to + first); });
    });
  }
}

}  // namespace

AlignedRaster::AlignedRaster(std::unique_ptr<RasterFile> file, BandRequest request, const RasterInfo& target,
                             Readers readers, Warnings& warnings)
    : file_(std::move(file)),
      request_(std::move(request)),
      map_(target, file_->info(), warnings),
      stays_open_(readers.stay_open) {
  file_->set_readers(readers.count);
  if (!stays_open_) file_->close(0);
  reader_mutexes_ = std::vector<std::mutex>(file_->readers());
  const RasterInfo& raster = file_->info();
  cell_ = window_size(raster, std::min(cell_pixels, cell_pixels * 16 / request_.bands.size()));
  if (!map_.shift()) {
    // Cells of a coarser file cover whole blocks of it, where the grids allow.
    const int ratio = map_.coarseness();
    const bool striped = raster.block.width >= raster.grid.width;
    cell_ = striped ? Size{target.grid.width, std::clamp(static_cast<int>(cell_pixels / target.grid.width), 8, 256)}
                    : Size{cell_.width * ratio, cell_.height * ratio};
  }
  cells_across_ = divide_up(target.grid.width, cell_.width);

  const bool is_striped = raster.block.width >= raster.grid.width && raster.block.height < raster.grid.height;
  crosses_strips_ = is_striped && !map_.keeps_rows_and_columns() && map_.fineness() <= finest_across_strips;
  if (!crosses_strips_) return;
  constexpr int rows_of_windows = 1024;
  const double rows = std::min<double>(map_.rows_crossed(target.grid.size()) + rows_of_windows, raster.grid.height);
  shared_strip_bytes_ = static_cast<std::size_t>(rows) * raster.grid.width * file_->cached_bytes(bands());
}

std::vector<Band> AlignedRaster::bands() const {
  std::vector<Band> chosen;
  for (const int band : request_.bands) chosen.push_back(file_->info().bands[band]);
  return chosen;
}

std::size_t AlignedRaster::resampling_bytes() const {
  const std::size_t cell = std::min(Window{0, 0, cell_.width, cell_.height}.pixels(), most_source_pixels);
  const std::size_t resampling = map_.shift() ? 0 : cell * (sizeof(std::int64_t) + pixel_bytes(bands()));
  return thread_count() * resampling;
}

std::size_t AlignedRaster::reading_bytes() const {
  const double source_pixels = 2 * std::pow(map_.fineness(), 2);
  return crosses_strips_ ? sizeof(std::int64_t) +
                               static_cast<std::size_t>(source_pixels * static_cast<double>(pixel_bytes(bands())))
                         : 0;
}

/// Every cell of the tile has a little of hundreds of strips, and would decode them all. So the cells first say what
/// they need, and each slab of strips is then read once, and always by the same reader.
void AlignedRaster::read_across_strips(Tile& tile, std::size_t first_band) const {
  std::vector<Window> cells = cut(tile.window, {256, 256});
  std::erase_if(cells, [&](const Window& cell) { return !any_valid(tile, cell); });
  std::vector<GridMap::Lookup> lookups(cells.size());
  parallel_each(cells.size(), [&](std::size_t i) {
    if (map_.may_overlap(cells[i])) lookups[i] = map_.look_up(cells[i]);
  });

  const RasterInfo& raster = file_->info();
  const Size slab_size{raster.grid.width, round_up(32, raster.block.height)};
  std::map<int, Tile> slabs;
  for (const GridMap::Lookup& lookup : lookups) {
    for (const Window& part : cut(lookup.source, slab_size)) {
      Window& slab = slabs[part.row / slab_size.height].window;
      slab = slab.empty() ? part : enclosing(slab, part);
    }
  }
  parallel_each(file_->readers(), [&](std::size_t turn) {
    with_reader(static_cast<int>(turn), [&](int reader) {
      for (auto& [number, slab] : slabs) {
        if (number % file_->readers() != reader) continue;
        throw_if_cancelled();
        slab = read_source(reader, slab.window);
      }
    });
  });

  parallel_each(cells.size(), [&](std::size_t i) {
    if (lookups[i].source.empty()) return invalidate_outside(tile, cells[i], {});
    Tile source(lookups[i].source, types_of(bands()));
    for (const Window& part : cut(source.window, slab_size)) paste(slabs.at(part.row / slab_size.height), source);
    resample(source, lookups[i], cells[i], tile, first_band);
  });
}

Tile AlignedRaster::read_source(int reader, const Window& window) const {
  Tile source(window, types_of(bands()));
  std::ranges::fill(source.valid, 1);
  file_->read(reader, window, request_, source, 0, 0);
  return source;
}

void AlignedRaster::read_cell(int reader, const Window& cell, Tile& tile, std::size_t first_band) const {
  throw_if_cancelled();
  if (const auto shift = map_.shift()) {
    const Grid& grid = file_->info().grid;
    const Window kept = intersection(cell, {-shift->cols, -shift->rows, grid.width, grid.height});
    invalidate_outside(tile, cell, kept);
    if (kept.empty()) return;
    return file_->read(reader, {kept.col + shift->cols, kept.row + shift->rows, kept.width, kept.height}, request_,
                       tile, first_band, tile.window.offset(kept.col, kept.row));
  }
  if (!map_.may_overlap(cell)) return invalidate_outside(tile, cell, {});
  const GridMap::Lookup lookup = cell.pixels() > most_source_pixels ? GridMap::Lookup{cell} : map_.look_up(cell);
  if (lookup.source.empty()) return invalidate_outside(tile, cell, {});
  if (lookup.source.pixels() > most_source_pixels) {
    for (const Window& part : cut(cell, {divide_up(cell.width, 2), divide_up(cell.height, 2)})) {
      read_cell(reader, part, tile, first_band);
    }
    return;
  }
  resample(read_source(reader, lookup.source), lookup, cell, tile, first_band);
}

void AlignedRaster::with_reader(int turn, const std::function<void(int reader)>& use) const {
  const int reader = turn % file_->readers();
  const std::scoped_lock lock(reader_mutexes_[reader]);
  use(reader);
  if (!stays_open_) file_->close(reader);
}

std::vector<std::function<void()>> AlignedRaster::read_tasks(Tile& tile, std::size_t first_band) const {
  if (crosses_strips_) return {[this, &tile, first_band] { read_across_strips(tile, first_band); }};
  // A cell always goes to the same reader, whose cache may still hold the blocks that two tiles share.
  std::vector<std::vector<Window>> shares(file_->readers());
  for (const Window& cell : cut(tile.window, cell_)) {
    const std::size_t number =
        static_cast<std::size_t>(cell.row / cell_.height) * cells_across_ + cell.col / cell_.width;
    shares[number % shares.size()].push_back(cell);
  }
  std::vector<std::function<void()>> tasks;
  for (int reader = 0; reader < std::ssize(shares); ++reader) {
    if (shares[reader].empty()) continue;
    tasks.emplace_back([this, &tile, first_band, reader, cells = std::move(shares[reader])] {
      with_reader(reader, [&](int) {
        for (const Window& cell : cells) {
          if (any_valid(tile, cell)) read_cell(reader, cell, tile, first_band);
        }
      });
    });
  }
  return tasks;
}

void AlignedRaster::read_into(Tile& tile, std::size_t first_band) const {
  const auto tasks = read_tasks(tile, first_band);
  parallel_each(tasks.size(), [&](std::size_t task) { tasks[task](); });
}

Tile AlignedRaster::read(const Window& window) const {
  Tile tile(window, types_of(bands()));
  std::ranges::fill(tile.valid, 1);
  read_into(tile, 0);
  return tile;
}

}  // namespace geo::io
