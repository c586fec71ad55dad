#pragma once

#include "geo/features/composite/piece.hpp"

namespace geo::cpu {

/// Decodes the blocks that the wanted pixels of each piece need, and clears its `valid` by its masks, its nodata and
/// its fills.
void decode_pieces(std::span<LayerPiece> pieces, const Tile& wanted, BlockCache& cache, bool with_halo);

}  // namespace geo::cpu
