#include "geo/features/composite/piece.hpp"

namespace geo {
namespace {

/// The columns or the rows of a window, on those of a stored raster.
struct PlacedAxis {
  /// Those that lie in one column or row of blocks.
  struct Stretch {
    int block = 0;
    int first = 0;  ///< in the composite's grid
    int count = 0;
    bool is_used_up = false;
  };

  int first = 0;
  std::span<const int> sources;  ///< without those that lie beyond the raster
  std::vector<Stretch> stretches;

  PlacedAxis(int window_start, std::span<const int> all, int block_side, int raster_side) {
    const auto begin = std::ranges::find_if(all, [](int source) { return source >= 0; });
    first = window_start + static_cast<int>(begin - all.begin());
    sources = {begin, std::find(begin, all.end(), -1)};
    for (auto start = sources.begin(); start != sources.end();) {
      const int low = *start / block_side * block_side;
      const int high = std::min(low + block_side, raster_side) - 1;
      const auto end = std::partition_point(start, sources.end(), [&](int at) { return at >= low && at <= high; });
      const bool spans_block = std::abs(end[-1] - *start) == high - low;
      stretches.push_back({low / block_side, first + static_cast<int>(start - sources.begin()),
                           static_cast<int>(end - start), spans_block});
      start = end;
    }
  }

  std::vector<BlockPlace> places(int block_side, int block_step, int offset_step) const {
    std::vector<BlockPlace> all(sources.size());
    for (int index = 0; index < std::ssize(stretches); ++index) {
      const Stretch& stretch = stretches[index];
      for (int i = stretch.first - first; i < stretch.first - first + stretch.count; ++i)
        all[i] = {index * block_step, (sources[i] - stretch.block * block_side) * offset_step};
    }
    return all;
  }
};

/// Whether the source rises by one with every `repeats` columns.
bool rises_every(std::span<const int> cols, std::size_t repeats) {
  bool rises = cols.size() > repeats && cols[1] - cols[0] <= 1 && cols[1] >= cols[0];
  for (std::size_t i = repeats; i < cols.size(); ++i) rises &= cols[i] == cols[i - repeats] + 1;
  return rises;
}

PlacedRaster::Spacing spacing_of(std::span<const int> cols, int samples) {
  if (samples == 1 && rises_every(cols, 1)) return PlacedRaster::Spacing::consecutive;
  if (samples == 1 && rises_every(cols, 2)) return PlacedRaster::Spacing::doubled;
  return PlacedRaster::Spacing::other;
}

}  // namespace

PlacedRaster place(const StoredRaster& raster, const Window& window, std::span<const int> cols,
                   std::span<const int> rows) {
  const BlockLayout& layout = raster.layout();
  const PlacedAxis across(window.col, cols, layout.block.width, layout.raster.width);
  const PlacedAxis down(window.row, rows, layout.block.height, layout.raster.height);
  PlacedRaster placed{.stored = &raster,
                      .type = layout.type,
                      .window = {across.first, down.first, static_cast<int>(across.sources.size()),
                                 static_cast<int>(down.sources.size())},
                      .cols = across.places(layout.block.width, 1, layout.samples),
                      .rows = down.places(layout.block.height, static_cast<int>(across.stretches.size()),
                                          layout.block.width * layout.samples),
                      .spacing = spacing_of(across.sources, layout.samples),
                      .row_values = layout.block.width * layout.samples};
  for (const PlacedAxis::Stretch& row : down.stretches) {
    for (const PlacedAxis::Stretch& col : across.stretches) {
      placed.blocks.push_back({row.block * layout.across() + col.block,
                               {col.first, row.first, col.count, row.count},
                               col.is_used_up && row.is_used_up});
    }
  }
  placed.values.resize(placed.blocks.size());
  return placed;
}

LayerPiece piece_of(Tile tile, std::span<const Band> bands) {
  const Window window = tile.window;
  PlacedRaster whole{.window = window, .row_values = window.width};
  for (int col = 0; col < window.width; ++col) whole.cols.push_back({0, col});
  for (int row = 0; row < window.height; ++row) whole.rows.push_back({0, row * window.width});

  LayerPiece piece{.window = window, .valid = std::move(tile.valid), .has_indices = true};
  for (int band = 0; band < std::ssize(bands); ++band) {
    const auto plane = std::make_shared<Plane>(std::move(tile.bands[band]));
    PlacedRaster& raster = piece.rasters.emplace_back(whole);
    raster.type = plane->type();
    raster.values = {BlockValues(plane, plane->bytes().data())};
    piece.bands.push_back({{band}, bands[band].scale, bands[band].offset});
  }
  return piece;
}

void request_blocks(LayerPiece& piece, bool of_masks, bool with_halo,
                    const std::function<bool(const Window&)>& is_wanted, std::vector<BlockRequest>& requests) {
  for (PlacedRaster& raster : piece.rasters) {
    if (raster.is_mask != of_masks) continue;
    for (std::size_t index = 0; index < raster.blocks.size(); ++index) {
      const PlacedRaster::Block& block = raster.blocks[index];
      const Window served = intersection(block.serves, piece.window);
      if (served.empty() || !is_wanted(served)) continue;
      requests.push_back({raster.stored, block.number, with_halo || !block.is_used_up, &raster.values[index]});
    }
  }
}

std::vector<std::span<BlockRequest>> by_raster(std::span<BlockRequest> requests, std::size_t most_bytes) {
  std::vector<std::span<BlockRequest>> parts;
  for (BlockRequest& request : requests) {
    const bool is_alike =
        !parts.empty() && parts.back()[0].raster == request.raster && parts.back()[0].is_cached == request.is_cached;
    if (is_alike && parts.back().size() * request.raster->layout().block_bytes() < most_bytes) {
      parts.back() = {parts.back().data(), parts.back().size() + 1};
    } else {
      parts.emplace_back(&request, 1);
    }
  }
  return parts;
}

std::vector<int> blocks_of(std::span<const BlockRequest> requests) {
  std::vector<int> blocks(requests.size());
  std::ranges::transform(requests, blocks.begin(), &BlockRequest::block);
  return blocks;
}

}  // namespace geo
