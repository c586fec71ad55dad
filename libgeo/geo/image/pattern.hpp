#pragma once

#include <vector>

#include "geo/core/tile.hpp"

namespace geo {

/// The square template that `match` looks for.
class Pattern {
 public:
  explicit Pattern(const Tile& square);

  int size() const { return size_; }
  int bands() const { return bands_; }
  /// NaN where the template is masked.
  double at(int band, int col, int row) const { return values_[offset(band, col, row)]; }

  /// Whether its own mask hides cells of its disc.
  bool is_masked() const;
  /// Whether each band has one value throughout the disc.
  bool is_flat() const;
  double lowest() const;
  double highest() const;

  // Both are bilinear, with the edge repeated. A cell is masked if the nearest one of the original is.
  Pattern resized(int size) const;
  /// Counter-clockwise, with row 0 on top.
  Pattern turned(double degrees) const;

 private:
  std::size_t offset(int band, int col, int row) const {
    return (static_cast<std::size_t>(band) * size_ + row) * size_ + col;
  }
  double blend(int band, double col, double row, bool masked) const;
  template <class Source>
  Pattern resampled(int size, Source source) const;

  int size_;
  int bands_;
  std::vector<double> values_;
};

/// Whether the cell's centre lies within size / 2 of the square's.
constexpr bool in_disc(int size, int col, int row) {
  const int x = 2 * col + 1 - size;
  const int y = 2 * row + 1 - size;
  return x * x + y * y <= size * size;
}

}  // namespace geo
