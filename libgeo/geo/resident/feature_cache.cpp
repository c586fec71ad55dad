#include "geo/resident/feature_cache.hpp"

#include "geo/core/parallel.hpp"

namespace geo::resident {
namespace {

constexpr std::size_t bytes_of_scene_window = std::size_t{32} << 20;

/// The smallest window of the whole grid that holds this part of a thinned one.
Window unthinned(const Window& window, int step) {
  return {window.col * step, window.row * step, (window.width - 1) * step + 1, (window.height - 1) * step + 1};
}

/// The smallest window that holds both. The first may be empty.
Window joined(const Window& first, const Window& second) {
  if (first.empty()) return second;
  const int col = std::min(first.col, second.col);
  const int row = std::min(first.row, second.row);
  return {col, row, std::max(first.end_col(), second.end_col()) - col,
          std::max(first.end_row(), second.end_row()) - row};
}

/// Copies the pixels that thinning by `step` leaves of one array, to `part` of another.
template <class Value>
void copy_thinned(const Value* from, const Window& source, int step, const Window& part, Value* to,
                  const Window& target) {
  for (int row = part.row; row < part.end_row(); ++row) {
    const Value* from_row = from + source.offset(part.col * step, row * step);
    Value* to_row = to + target.offset(part.col, row);
    if (step == 1) {
      std::copy_n(from_row, part.width, to_row);
    } else {
      for (std::ptrdiff_t col = 0; col < part.width; ++col) to_row[col] = from_row[col * step];
    }
  }
}

void copy_thinned(const Tile& from, int step, const Window& part, Tile& to) {
  if (part.empty()) return;
  copy_thinned(from.valid.data(), from.window, step, part, to.valid.data(), to.window);
  for (std::size_t band = 0; band < from.bands.size(); ++band) {
    from.bands[band].visit([&]<class Value>(const Value* values) {
      copy_thinned(values, from.window, step, part, to.bands[band].as<Value>(), to.window);
    });
  }
}

/// The other way round: `part` is of the thinned tile.
void copy_spread(const Tile& from, int step, const Window& part, Tile& to) {
  const auto copy = [&](const auto* values, auto* targets) {
    for (int row = part.row; row < part.end_row(); ++row) {
      for (int col = part.col; col < part.end_col(); ++col)
        targets[to.window.offset(col * step, row * step)] = values[from.window.offset(col, row)];
    }
  };
  copy(from.valid.data(), to.valid.data());
  for (std::size_t band = 0; band < from.bands.size(); ++band)
    from.bands[band].visit([&]<class Value>(const Value* values) { copy(values, to.bands[band].as<Value>()); });
}

/// A tile without bands that wants the pixels of these parts of a thinned grid.
Tile wanted_for(const std::vector<Window>& parts, int step) {
  Window bounds;
  for (const Window& part : parts) bounds = joined(bounds, unthinned(part, step));
  Tile wanted(bounds, {});
  std::ranges::fill(wanted.valid, 0);
  for (const Window& part : parts) {
    for (int row = part.row; row < part.end_row(); ++row) {
      for (int col = part.col; col < part.end_col(); ++col) wanted.valid[bounds.offset(col * step, row * step)] = 1;
    }
  }
  return wanted;
}

/// The smallest window that holds the valid pixels.
Window bounds_of_valid(const Tile& tile) {
  const Window& window = tile.window;
  Window bounds;
  for (int row = window.row; row < window.end_row(); ++row) {
    const std::string_view flags(reinterpret_cast<const char*>(&tile.valid[window.offset(window.col, row)]),
                                 window.width);
    const std::size_t first = flags.find('\1');
    if (first == std::string_view::npos) continue;
    const auto width = static_cast<int>(flags.rfind('\1') - first + 1);
    bounds = joined(bounds, {window.col + static_cast<int>(first), row, width, 1});
  }
  return bounds;
}

}  // namespace

Window thinned(const Window& window, int step) {
  const int col = divide_up(window.col, step);
  const int row = divide_up(window.row, step);
  return {col, row, divide_up(window.end_col(), step) - col, divide_up(window.end_row(), step) - row};
}

FeatureCache::FeatureCache(const RasterSource& features, const Budget& budget, std::size_t capacity_bytes)
    : features_(features),
      budget_(budget),
      most_cells_(capacity_bytes / (pixel_bytes(features.info().bands) * cell_pixels)) {}

std::vector<Window> FeatureCache::cells_under(int step, const Window& window) const {
  const Window grid = thinned(info().grid.window(), step);
  std::vector<Window> cells = cut(window, {cell_side, cell_side});
  for (Window& cell : cells) {
    const Window whole{cell.col - cell.col % cell_side, cell.row - cell.row % cell_side, cell_side, cell_side};
    cell = intersection(whole, grid);
  }
  return cells;
}

bool FeatureCache::has_room_for(std::size_t cells) const { return cells <= most_cells_; }

FeatureCache::Cell FeatureCache::find(int step, const Window& window) {
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find({step, window.row, window.col});
  return found == entries_.end() ? nullptr : found->second.cell;
}

std::vector<FeatureCache::Cell> FeatureCache::load(int step, const std::vector<Window>& windows,
                                                   const Progress& progress) {
  const std::scoped_lock lock(mutex_);
  ++loads_;
  std::vector<Window> missing;
  for (const Window& window : windows) {
    const auto found = entries_.find({step, window.row, window.col});
    if (found == entries_.end()) {
      missing.push_back(window);
    } else {
      found->second.last_use = loads_;
    }
  }
  if (!missing.empty()) {
    make_room(missing.size());
    read_cells(step, missing, progress);
  }
  std::vector<Cell> cells;
  cells.reserve(windows.size());
  for (const Window& window : windows) cells.push_back(entries_.at({step, window.row, window.col}).cell);
  return cells;
}

/// The cells that were used longest ago make way, but never those of the current load.
void FeatureCache::make_room(std::size_t new_cells) {
  std::multimap<std::uint64_t, Key> by_age;
  for (const auto& [key, entry] : entries_) by_age.emplace(entry.last_use, key);
  for (const auto& [last_use, key] : by_age) {
    if (last_use == loads_ || has_room_for(entries_.size() + new_cells)) return;
    entries_.erase(key);
  }
}

void FeatureCache::read_cells(int step, const std::vector<Window>& windows, const Progress& progress) {
  struct Unfinished {
    std::shared_ptr<Tile> tile;
    std::size_t pixels_left;
  };
  std::vector<Unfinished> cells;
  std::size_t all_pixels = 0;
  for (const Window& window : windows) {
    cells.push_back({std::make_shared<Tile>(window, types_of(info().bands)), window.pixels()});
    all_pixels += window.pixels();
  }

  std::size_t pixels_done = 0;
  const auto fill_from = [&](const Window& scene_window) {
    std::vector<Unfinished*> touched;
    std::vector<Window> parts;
    for (Unfinished& cell : cells) {
      const Window part = intersection(cell.tile->window, thinned(scene_window, step));
      if (part.empty()) continue;
      touched.push_back(&cell);
      parts.push_back(part);
    }
    if (touched.empty()) return;
    const Tile features = features_.read_where(wanted_for(parts, step));
    parallel_each(touched.size(), [&](std::size_t i) { copy_thinned(features, step, parts[i], *touched[i]->tile); });
    for (std::size_t i = 0; i < touched.size(); ++i) {
      Unfinished& cell = *touched[i];
      cell.pixels_left -= parts[i].pixels();
      pixels_done += parts[i].pixels();
      if (cell.pixels_left == 0) entries_[{step, cell.tile->window.row, cell.tile->window.col}] = {cell.tile, loads_};
    }
    if (progress) progress(static_cast<double>(pixels_done) / static_cast<double>(all_pixels));
  };
  scan({info(), {&features_}, 0, bytes_of_scene_window / pixel_bytes(info().bands)}, budget_, fill_from);
}

CachedFeatures::CachedFeatures(FeatureCache& cache, const CacheReading& reading)
    : cache_(cache),
      reading_(reading),
      info_{.name = cache.info().name,
            .grid = cache.info().grid,
            .bands = cache.info().bands,
            .block = {FeatureCache::cell_side, FeatureCache::cell_side},
            .most_pixels = reading.most_pixels} {
  const int whole_step = reading.step * reading.thinning;
  const Window grid = thinned(info_.grid.window(), whole_step);
  if (whole_step > 1) info_.grid = {grid.width, grid.height};
}

void CachedFeatures::copy_into(Tile& tile, const Window& part) const {
  const int thinning = reading_.thinning;
  const auto cells = cache_.load(reading_.step, cache_.cells_under(reading_.step, unthinned(part, thinning)));
  parallel_each(cells.size(), [&](std::size_t i) {
    copy_thinned(*cells[i], thinning, intersection(part, thinned(cells[i]->window, thinning)), tile);
  });
}

Tile CachedFeatures::read(const Window& window) const {
  Tile tile(window, types_of(info_.bands));
  copy_into(tile, window);
  return tile;
}

Tile CachedFeatures::read_where(const Tile& wanted) const {
  Tile tile(wanted.window, types_of(info_.bands));
  std::ranges::fill(tile.valid, 0);
  if (const Window part = bounds_of_valid(wanted); !part.empty()) copy_into(tile, part);
  return tile;
}

FeaturesAtHand::FeaturesAtHand(FeatureCache& cache, int step)
    : cache_(cache), step_(step), info_(CachedFeatures(cache, {.most_pixels = FeatureCache::cell_pixels}).info()) {}

Tile FeaturesAtHand::read(const Window& window) const {
  Tile tile(window, types_of(info_.bands));
  std::ranges::fill(tile.valid, 0);
  for (const Window& place : cache_.cells_under(1, window)) {
    if (const FeatureCache::Cell cell = cache_.find(1, place)) {
      paste(*cell, tile);
      continue;
    }
    const Window part = thinned(intersection(place, window), step_);
    for (const Window& thinned_place : cache_.cells_under(step_, part)) {
      if (const FeatureCache::Cell cell = cache_.find(step_, thinned_place))
        copy_spread(*cell, step_, intersection(part, thinned_place), tile);
    }
  }
  return tile;
}

}  // namespace geo::resident
