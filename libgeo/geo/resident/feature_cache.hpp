#pragma once

#include <map>
#include <mutex>

#include "geo/pipeline/scan.hpp"

namespace geo::resident {

/// The part of a thinned grid that lies in `window`. A grid that is thinned by a step keeps the pixels whose column and
/// row are multiples of that step.
Window thinned(const Window& window, int step);

/// The features of a scene, kept in square cells for as long as there is room. A view from afar needs only some of the
/// pixels, so each step of thinning has cells of its own. Any threads may use it at once.
class FeatureCache {
 public:
  using Cell = std::shared_ptr<const Tile>;
  static constexpr int cell_side = 64;
  static constexpr std::size_t cell_pixels = std::size_t{cell_side} * cell_side;

  /// It refers to `features`, and reads them within `budget`.
  FeatureCache(const RasterSource& features, const Budget& budget, std::size_t capacity_bytes);

  const RasterInfo& info() const { return features_.info(); }

  /// The windows of the cells under `window`. Both are on the grid that is thinned by `step`.
  std::vector<Window> cells_under(int step, const Window& window) const;
  bool has_room_for(std::size_t cells) const;

  /// Null unless it has the cell of this window.
  Cell find(int step, const Window& window);

  /// Returns the cells of these windows. Those that it lacks are read in one pass, so that no block is decoded twice.
  /// If that is cancelled, it keeps the cells that are whole.
  std::vector<Cell> load(int step, const std::vector<Window>& windows, const Progress& progress = {});

 private:
  using Key = std::tuple<int, int, int>;  ///< the step, the row and the column
  struct Entry {
    Cell cell;
    std::uint64_t last_use = 0;
  };

  void make_room(std::size_t new_cells);
  void read_cells(int step, const std::vector<Window>& windows, const Progress& progress);

  const RasterSource& features_;
  Budget budget_;
  std::size_t most_cells_;
  std::mutex mutex_;
  std::map<Key, Entry> entries_;
  std::uint64_t loads_ = 0;
};

/// Which pixels a `CachedFeatures` has, and how it is best read.
struct CacheReading {
  int step = 1;                 ///< of the cells that it reads
  int thinning = 1;             ///< of those cells in turn
  std::size_t most_pixels = 0;  ///< of a window
};

/// A cache as a source, for the passes that sample and map. Thinned, it has no place on the Earth.
class CachedFeatures final : public RasterSource {
 public:
  CachedFeatures(FeatureCache& cache, const CacheReading& reading);

  const RasterInfo& info() const override { return info_; }
  Tile read(const Window& window) const override;
  Tile read_where(const Tile& wanted) const override;

 private:
  void copy_into(Tile& tile, const Window& part) const;

  FeatureCache& cache_;
  CacheReading reading_;
  RasterInfo info_;
};

/// What a cache has of a scene without reading any more. Where it lacks the pixels themselves, only those of its cells
/// of `step` are valid.
class FeaturesAtHand final : public RasterSource {
 public:
  FeaturesAtHand(FeatureCache& cache, int step);

  const RasterInfo& info() const override { return info_; }
  Tile read(const Window& window) const override;

 private:
  FeatureCache& cache_;
  int step_;
  RasterInfo info_;
};

}  // namespace geo::resident
