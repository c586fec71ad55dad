#include "geo/features/composite/cpu_pieces.hpp"

#include "geo/core/parallel.hpp"
#include "geo/features/composite/placed_runs.hpp"
#include "geo/features/physical_values.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geo/features/composite/cpu_pieces.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace geo::cpu::HWY_NAMESPACE {

std::uint8_t* valid_of(LayerPiece& piece, const Window& run) {
  return &piece.valid[piece.window.offset(run.col, run.row)];
}

template <class T>
void apply_codes(LayerPiece& piece, const PieceMask& mask) {
  const PlacedRaster& raster = piece.rasters[mask.sample.raster];
  const Window covered = intersection(raster.window, piece.window);
  std::uint8_t keeps[run_pixels];
  T scratch[run_pixels];
  for (int col = covered.col; col < covered.end_col(); col += run_pixels) {
    for (int row = covered.row; row < covered.end_row(); ++row) {
      const Window run{col, row, std::min(run_pixels, covered.end_col() - col), 1};
      if (row == covered.row || !repeats_row_above(raster, row)) {
        const T* codes = stored_run(raster, mask.sample.offset, run, scratch);
        std::transform(codes, codes + run.width, keeps, [table = mask.keeps.data()](T code) { return table[code]; });
      }
      std::uint8_t* valid = valid_of(piece, run);
      std::transform(valid, valid + run.width, keeps, valid, std::bit_and());
    }
  }
}

void apply_masks(LayerPiece& piece) {
  for (const PieceMask& mask : piece.masks) {
    if (piece.rasters[mask.sample.raster].type == PixelType::uint8) {
      apply_codes<std::uint8_t>(piece, mask);
    } else {
      apply_codes<std::uint16_t>(piece, mask);
    }
  }
}

/// Whether any band of its blocks has the value anywhere. Most have no nodata, and this is the quickest way to see so.
bool may_hold(const PlacedRaster& raster, int value) {
  const BlockLayout& layout = raster.stored->layout();
  return with_type(raster.type, [&]<class T>(T) {
    for (std::size_t index = 0; index < raster.blocks.size(); ++index) {
      const auto* values = reinterpret_cast<const T*>(raster.values[index].get());
      if (!values) continue;
      const Window filled = layout.window_of(raster.blocks[index].number);
      std::uint8_t found = 0;
      for (int row = 0; row < filled.height; ++row, values += layout.block.width * layout.samples) {
        for (int i = 0; i < filled.width * layout.samples; ++i) found |= values[i] == static_cast<T>(value) ? 1 : 0;
      }
      if (found != 0) return true;
    }
    return false;
  });
}

/// Hides the valid pixels that have `value` in all of `bands`, and returns whether there were any.
bool hide_where_all_are(LayerPiece& piece, std::span<const PieceBand> bands, int value) {
  if (!std::ranges::all_of(bands,
                           [&](const PieceBand& band) { return may_hold(piece.rasters[band.sample.raster], value); }))
    return false;
  bool found = false;
  for (const Window& run : runs_of(piece.window, run_pixels)) {
    std::uint8_t* __restrict valid = valid_of(piece, run);
    std::uint8_t matches[run_pixels];
    std::copy_n(valid, run.width, matches);
    const auto keeps_a_match = [&](const PieceBand& band) {
      const PlacedRaster& raster = piece.rasters[band.sample.raster];
      with_type(raster.type, [&, count = run.width]<class T>(T) {
        T scratch[run_pixels];
        const T* __restrict stored = stored_run(raster, band.sample.offset, run, scratch);
        for (int i = 0; i < count; ++i) matches[i] &= stored[i] == static_cast<T>(value) ? 1 : 0;
      });
      return std::memchr(matches, 1, run.width) != nullptr;
    };
    if (!std::ranges::all_of(bands, keeps_a_match)) continue;
    found = true;
    for (int i = 0, count = run.width; i < count; ++i) valid[i] &= matches[i] ^ 1;
  }
  return found;
}

void hide_nodata_and_fills(LayerPiece& piece) {
  for (const PieceBand& band : piece.bands) {
    for (const int nodata : band.nodata) hide_where_all_are(piece, {&band, 1}, nodata);
  }
  for (const int fill : piece.fills) {
    if (hide_where_all_are(piece, piece.bands, fill)) piece.note_fill(fill);
  }
}

}  // namespace geo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace geo::cpu {

HWY_EXPORT(apply_masks);
HWY_EXPORT(hide_nodata_and_fills);

namespace {

constexpr std::size_t bytes_per_task = 1 << 19;

void decode_requests(std::span<BlockRequest> requests) {
  const std::vector<std::span<BlockRequest>> tasks = by_raster(requests, bytes_per_task);
  parallel_each(tasks.size(), [&](std::size_t task) {
    const StoredRaster& raster = *tasks[task][0].raster;
    const std::size_t block_bytes = raster.layout().block_bytes();
    const auto memory = std::make_shared<Buffer<std::uint8_t>>(tasks[task].size() * block_bytes);
    std::vector<std::uint8_t*> targets;
    for (const BlockRequest& request : tasks[task]) {
      targets.push_back(memory->data() + targets.size() * block_bytes);
      *request.values = BlockValues(memory, targets.back());
    }
    raster.decode(blocks_of(tasks[task]), targets);
  });
}

}  // namespace

void decode_pieces(std::span<LayerPiece> pieces, const Tile& wanted, BlockCache& cache, bool with_halo) {
  // All pieces ask for their blocks before any waits for them, since a server may have them.
  std::vector<std::vector<BlockRequest>> requests(pieces.size());
  const auto ask = [&](std::size_t index, bool of_masks) {
    LayerPiece& piece = pieces[index];
    const auto is_wanted = [&](const Window& part) { return any_valid(piece.valid.data(), piece.window, part); };
    requests[index].clear();
    request_blocks(piece, of_masks, with_halo, is_wanted, requests[index]);
    cache.announce(requests[index]);
  };
  parallel_each(pieces.size(), [&](std::size_t index) {
    if (pieces[index].valid.empty()) pieces[index].valid = wanted_part(wanted, pieces[index].window).valid;
    ask(index, true);
  });
  parallel_each(pieces.size(), [&](std::size_t index) {
    cache.obtain(requests[index], decode_requests);
    HWY_DYNAMIC_DISPATCH(apply_masks)(pieces[index]);
    ask(index, false);
  });
  parallel_each(pieces.size(), [&](std::size_t index) {
    cache.obtain(requests[index], decode_requests);
    HWY_DYNAMIC_DISPATCH(hide_nodata_and_fills)(pieces[index]);
  });
}

}  // namespace geo::cpu
#endif
