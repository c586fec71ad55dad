#pragma once

#include "geo/math/cell_grid.hpp"
#include "geo/samples/gather.hpp"

namespace geo {

/// The pixels near some samples, for a method that looks round each pixel.
class Surroundings {
 public:
  /// It has all within so many pixels of a sample.
  static constexpr int reach = 48;

  /// It has no values until it is `fill`ed. An `InputError` if they would be too many.
  Surroundings(const RasterInfo& scene, std::span<const Origin> origins);

  void fill(const RasterSource& scene, const SampleOptions& options);

  std::size_t pixels() const { return cells_ * CellGrid::side * CellGrid::side; }
  /// Once it is filled.
  std::size_t bytes() const { return pixels() * (bands_ * sizeof(float) + 1); }

  CellGrid grid() const { return {numbers_.data(), across_, down_}; }
  const std::vector<int>& cell_numbers() const { return numbers_; }
  /// A row for each pixel in the order of `grid()`, as stored.
  const Matrix& values() const { return values_; }
  const Buffer<std::uint8_t>& valid() const { return valid_; }

  /// The part of `window` that is in the scene, in floats. What it does not have is not valid.
  Tile read(const Window& window) const;

 private:
  /// Calls `work(pixel, own)` with the place of each pixel that it has, in `window` and among its own.
  template <class Work>
  void for_each_pixel(const Window& window, Work work) const;

  Window scene_;
  int bands_;
  int across_;
  int down_;
  std::vector<int> numbers_;
  std::size_t cells_ = 0;
  Matrix values_;
  Buffer<std::uint8_t> valid_;
};

/// The rows of the samples in each square of a lattice of this side that has any.
std::vector<std::vector<std::uint32_t>> rows_by_square(std::span<const Origin> origins, int side);

}  // namespace geo
