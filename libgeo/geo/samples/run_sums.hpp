#pragma once

#include "geo/core/raster.hpp"
#include "geo/core/row_run.hpp"

namespace geo {

/// The mean, and perhaps the deviation, of the valid pixels of each plot or parcel, from the tiles that it is shown.
class RunSums {
 public:
  /// It refers to `runs`, which are in order and belong to so many `owners`. They may overlap.
  RunSums(const std::vector<Run>& runs, std::size_t owners, std::size_t bands, bool with_deviations);

  /// The most that it holds between tiles.
  static std::size_t bytes_for(std::size_t owners, std::size_t bands, bool with_deviations) {
    return owners * ((with_deviations ? 2 : 1) * bands * sizeof(double) + sizeof(std::size_t));
  }

  const std::vector<Run>& runs() const { return runs_; }
  void add(const Tile& tile);

  std::size_t pixels(std::size_t owner) const { return pixels_[owner]; }
  int columns() const { return static_cast<int>(bands_ * moments_); }
  /// Writes the means of an owner that has pixels, and then their deviations.
  void describe(std::size_t owner, float* row) const;

 private:
  void add_on_device(const Tile& tile, std::span<OwnedPixels> stretches);
  void add_on_host(std::span<const Plane> planes, std::span<const OwnedPixels> stretches);
  template <class T, std::size_t count>
  void add_bands(const Plane* planes, std::size_t first_band, std::span<const OwnedPixels> stretches);

  const std::vector<Run>& runs_;
  std::size_t bands_;
  std::size_t moments_;
  std::vector<std::size_t> pixels_;
  Buffer<double> sums_;  // [owner][band][moment]: of the values, and of their squares
};

/// `bands`, and then their deviations.
std::vector<Band> with_deviations(const std::vector<Band>& bands);

}  // namespace geo
