#pragma once

#include <functional>
#include <mutex>

#include "geo/io/raster/grid_map.hpp"
#include "geo/io/raster/raster_file.hpp"

namespace geo::io {

/// Bands of a file as seen on another grid, by nearest neighbour. Pixels beyond the file are invalid.
class AlignedRaster {
 public:
  AlignedRaster(std::unique_ptr<RasterFile> file, BandRequest request, const RasterInfo& target, Readers readers,
                Warnings& warnings);

  const RasterFile& file() const { return *file_; }
  RasterFile& file() { return *file_; }
  const GridMap& map() const { return map_; }
  const BandRequest& request() const { return request_; }
  std::vector<Band> bands() const;

  /// What its readers hold, beside the tile that they fill.
  std::size_t decoder_bytes() const { return file_->decoder_bytes() + resampling_bytes(); }
  /// The part of that which they need only while they read.
  std::size_t resampling_bytes() const;

  /// What it takes for each pixel of a window while it reads that.
  std::size_t reading_bytes() const;
  /// What GDAL's cache must hold so that a row of windows leaves the next one the strips that they share.
  std::size_t shared_strip_bytes() const { return shared_strip_bytes_; }

  /// Fills the bands of `tile` from `first_band` on, and clears `valid` where these are not. It skips the parts
  /// that are invalid throughout already.
  void read_into(Tile& tile, std::size_t first_band) const;

  /// The same as tasks, one for each reader that has work. Any threads may run them, at once.
  std::vector<std::function<void()>> read_tasks(Tile& tile, std::size_t first_band) const;

  Tile read(const Window& window) const;

  /// Calls `use` with one of the file's readers, which no other thread has meanwhile. `turn` says which.
  void with_reader(int turn, const std::function<void(int reader)>& use) const;

 private:
  Tile read_source(int reader, const Window& window) const;
  void read_cell(int reader, const Window& cell, Tile& tile, std::size_t first_band) const;
  void read_across_strips(Tile& tile, std::size_t first_band) const;

  std::unique_ptr<RasterFile> file_;
  BandRequest request_;
  GridMap map_;
  bool stays_open_;
  Size cell_;
  int cells_across_;
  bool crosses_strips_ = false;  // the target's rows run aslant through the file's strips
  std::size_t shared_strip_bytes_ = 0;
  mutable std::vector<std::mutex> reader_mutexes_;
};

}  // namespace geo::io
