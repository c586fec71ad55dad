#pragma once

// The kernels that say which pixels of each piece are valid. A block of threads takes a cell of one piece.

#include "cuda/launch.cuh"
#include "cuda/series/piece_views.cuh"

namespace geo::gpu {

inline constexpr Size cell_size{32, 16};

/// Sets each piece's `valid` by its masks, and says for each cell of each piece whether a pixel is left.
__global__ void apply_masks(GroupView group, Blocks cells, const std::uint8_t* wanted, std::uint8_t* cell_is_clear) {
  const PieceView& piece = group.pieces[blockIdx.y];
  const int col = cells[blockIdx.x].col + threadIdx.x;
  const int row = cells[blockIdx.x].row + threadIdx.y;
  bool is_valid = contains(piece.window, col, row);
  if (is_valid) {
    std::uint8_t& valid = piece.valid[piece.window.offset(col, row)];
    is_valid = piece.starts_as_wanted ? wanted[cells.window.offset(col, row)] : valid;
    for (int index = piece.first_mask; index < piece.first_band; ++index) {
      const SampleView& mask = group.samples[index];
      if (is_valid && contains(mask.window, col, row)) is_valid = mask.keeps[group.whole_number(mask, col, row)];
    }
    valid = is_valid;
  }
  const bool any_is_valid = __syncthreads_or(is_valid);
  if (threadIdx.x == 0 && threadIdx.y == 0)
    cell_is_clear[blockIdx.y * std::size_t{gridDim.x} + blockIdx.x] = any_is_valid;
}

/// Clears it by the nodata of the bands and by the piece's fills, and sets a bit of `found_fills` for each of those.
__global__ void hide_nodata_and_fills(GroupView group, Blocks cells, unsigned* found_fills) {
  const PieceView& piece = group.pieces[blockIdx.y];
  const int col = cells[blockIdx.x].col + threadIdx.x;
  const int row = cells[blockIdx.x].row + threadIdx.y;
  if (piece.has_indices || !contains(piece.window, col, row)) return;
  std::uint8_t& valid = piece.valid[piece.window.offset(col, row)];
  if (!valid) return;
  const int first_value = group.whole_number(group.samples[piece.first_band], col, row);
  bool has_nodata = false;
  bool is_alike = true;
  for (int index = piece.first_band; index < piece.end_band; ++index) {
    const SampleView& band = group.samples[index];
    const int value = group.whole_number(band, col, row);
    has_nodata |= band.nodata.find(value) >= 0;
    is_alike &= value == first_value;
  }
  const int fill = is_alike && !has_nodata ? piece.fills.find(first_value) : -1;
  if (fill >= 0) atomicOr(&found_fills[blockIdx.y], 1U << fill);
  if (has_nodata || fill >= 0) valid = 0;
}

}  // namespace geo::gpu
