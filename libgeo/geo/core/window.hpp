#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace geo {

struct Size {
  int width = 0;
  int height = 0;
};

/// A rectangle of pixels.
struct Window {
  int col = 0;
  int row = 0;
  int width = 0;
  int height = 0;

  constexpr int end_col() const { return col + width; }
  constexpr int end_row() const { return row + height; }
  constexpr bool empty() const { return width <= 0 || height <= 0; }
  constexpr std::size_t pixels() const { return empty() ? 0 : static_cast<std::size_t>(width) * height; }

  /// Where a pixel of the grid lies in a row-major array that covers this window.
  constexpr std::size_t offset(int grid_col, int grid_row) const {
    return static_cast<std::size_t>(grid_row - row) * width + (grid_col - col);
  }
  constexpr Window grown(int halo) const { return {col - halo, row - halo, width + 2 * halo, height + 2 * halo}; }
  bool operator==(const Window&) const = default;
};

inline Window intersection(const Window& a, const Window& b) {
  const int col = std::max(a.col, b.col);
  const int row = std::max(a.row, b.row);
  return {col, row, std::min(a.end_col(), b.end_col()) - col, std::min(a.end_row(), b.end_row()) - row};
}

constexpr int divide_up(int count, int unit) { return (count + unit - 1) / unit; }
constexpr int round_up(int count, int unit) { return divide_up(count, unit) * unit; }

/// `window` in pieces, row by row, cut on the lines of a lattice of `cell`s that starts at pixel (0, 0).
inline std::vector<Window> cut(const Window& window, Size cell) {
  std::vector<Window> pieces;
  if (window.empty()) return pieces;
  for (int row = window.row / cell.height * cell.height; row < window.end_row(); row += cell.height) {
    for (int col = window.col / cell.width * cell.width; col < window.end_col(); col += cell.width) {
      pieces.push_back(intersection(window, {col, row, cell.width, cell.height}));
    }
  }
  return pieces;
}

}  // namespace geo
