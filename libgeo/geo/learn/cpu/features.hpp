#pragma once

#include <functional>

#include "geo/core/tile.hpp"
#include "geo/learn/scaling.hpp"

namespace geo::cpu {

/// The features of some pixels. Those of a tile are scaled only as they are copied out, in pieces that stay in the
/// cache. It refers to what it is made of.
class Features {
 public:
  static constexpr int piece_pixels = 512;
  /// A little more than a piece, so that the features of a pixel fall into different cache sets.
  static constexpr int piece_pitch = piece_pixels + 16;

  Features(const Tile& tile, const Scaling& scaling) : tile_(&tile), scaling_(&scaling) {}
  /// `rows` are scaled already.
  explicit Features(const Matrix& rows) : rows_(&rows), all_valid_(rows.rows, 1) {}

  std::size_t pixels() const { return tile_ ? tile_->window.pixels() : rows_->rows; }
  /// Empty unless they are of a tile.
  Window window() const { return tile_ ? tile_->window : Window(); }
  int count() const { return tile_ ? scaling_->features() : rows_->columns; }
  const std::uint8_t* valid() const { return tile_ ? tile_->valid.data() : all_valid_.data(); }

  /// Feature i of pixel `first` + n goes to `planes[i × pitch + n]`. `pitch` leaves room for whole vectors.
  void copy_planes(std::size_t first, int pixels, float* planes, std::size_t pitch) const;

  /// The same goes to `rows[n × count() + i]`.
  void copy_rows(std::size_t first, int pixels, float* rows) const;

  /// Of all the pixels, on all threads.
  Matrix rows() const;

  /// Is handed the planes of the pixels from `first` on, `piece_pitch` apart. They have numbers up to `piece_pixels`.
  using PieceWork = std::function<void(const float* planes, std::size_t first, int pixels)>;

  /// Works on each piece that has a valid pixel, on all threads. A thread takes so many pieces at a time.
  void for_each_piece(int pieces_per_task, const PieceWork& work) const;

 private:
  const Tile* tile_ = nullptr;
  const Scaling* scaling_ = nullptr;
  const Matrix* rows_ = nullptr;
  std::vector<std::uint8_t> all_valid_;
};

}  // namespace geo::cpu
