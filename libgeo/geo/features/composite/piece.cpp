#include "geo/features/composite/piece.hpp"

#include "geo/core/raster.hpp"

namespace geo {

Piece piece_of(Tile tile, std::span<const Band> bands) {
  const Window window = tile.window;
  PlacedRaster whole{.window = window};
  for (int col = 0; col < window.width; ++col) whole.cols.push_back({0, col});
  for (int row = 0; row < window.height; ++row) whole.rows.push_back({0, row * window.width});

  Piece piece{.window = window, .valid = std::move(tile.valid)};
  for (int band = 0; band < std::ssize(bands); ++band) {
    const auto plane = std::make_shared<Plane>(std::move(tile.bands[band]));
    PlacedRaster& raster = piece.rasters.emplace_back(whole);
    raster.type = plane->type();
    raster.values = {BlockValues(plane, plane->bytes().data())};
    piece.bands.push_back({band, bands[band].scale, bands[band].offset});
  }
  return piece;
}

}  // namespace geo
