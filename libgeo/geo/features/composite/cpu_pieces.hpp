#pragma once

#include "geo/features/composite/piece.hpp"

namespace geo::cpu {

/// Decodes the blocks that a piece's wanted pixels need, and clears `valid` by its masks, its nodata and its fills.
void decode_piece(LayerPiece& piece, const Tile& wanted, BlockCache& cache, bool with_halo);

}  // namespace geo::cpu
