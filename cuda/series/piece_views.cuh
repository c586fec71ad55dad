#pragma once

// The pieces of a group as kernels see them.

#include "cuda/runtime.hpp"
#include "geo/features/composite/piece.hpp"

namespace geo::gpu {

/// A few values, in no order.
struct FewValues {
  static constexpr int most = 3;

  int count = 0;
  int values[most] = {};

  FewValues() = default;
  explicit FewValues(const std::vector<int>& all) {
    for (const int value : all) values[count++] = value;
  }

  /// -1 if it has no such value.
  __device__ int find(int value) const {
    for (int i = 0; i < count; ++i) {
      if (values[i] == value) return i;
    }
    return -1;
  }
};

/// A band or a mask. Its blocks, columns and rows start at these places in the group's lists.
struct SampleView {
  Window window;
  PixelType type;
  int first_block;
  int first_col;
  int first_row;
  int offset_in_pixel;
  double scale = 1;
  double offset = 0;
  FewValues nodata;
  const std::uint8_t* keeps = nullptr;  ///< of a mask
};

struct PieceView {
  Window window;
  int period;
  int acquisition;
  std::uint8_t* valid;
  bool starts_as_wanted;  ///< or else `valid` has been set
  bool has_indices;
  int first_mask;
  int first_band;  ///< its masks end there
  int end_band;
  FewValues fills;
};

__host__ __device__ inline bool contains(const Window& window, int col, int row) {
  return col >= window.col && col < window.end_col() && row >= window.row && row < window.end_row();
}

struct GroupView {
  const PieceView* pieces;
  int piece_count;
  const SampleView* samples;
  const std::uint8_t* const* blocks;
  const BlockPlace* places;

  /// Calls `use` with the stored value of a pixel that the sample covers.
  template <class Use>
  __device__ auto with_value(const SampleView& sample, int col, int row, Use use) const {
    const BlockPlace across = places[sample.first_col + col - sample.window.col];
    const BlockPlace down = places[sample.first_row + row - sample.window.row];
    const std::uint8_t* block = blocks[sample.first_block + across.block + down.block];
    const int offset = across.offset + down.offset + sample.offset_in_pixel;
    return with_type(sample.type,
                     [&](auto zero) { return use(reinterpret_cast<const decltype(zero)*>(block)[offset]); });
  }

  __device__ int whole_number(const SampleView& sample, int col, int row) const {
    return with_value(sample, col, row, [](auto value) { return static_cast<int>(value); });
  }
};

/// Owns the lists of a `GroupView`.
class GroupOnDevice {
 public:
  /// `valid` has a mask on the device for each piece.
  GroupOnDevice(std::span<const LayerPiece> pieces, std::span<std::uint8_t* const> valid, Stream& stream) {
    std::vector<PieceView> views;
    for (const LayerPiece& piece : pieces) {
      const int first_mask = static_cast<int>(samples_.size());
      for (const PieceMask& mask : piece.masks) add(piece, mask.sample).keeps = table_on_device(mask.keeps, stream);
      const int first_band = static_cast<int>(samples_.size());
      for (const PieceBand& band : piece.bands) {
        SampleView& sample = add(piece, band.sample);
        sample.scale = band.scale;
        sample.offset = band.offset;
        sample.nodata = FewValues(band.nodata);
      }
      views.push_back({piece.window, piece.period, piece.acquisition, valid[views.size()], !piece.valid_on_device,
                       piece.has_indices, first_mask, first_band, static_cast<int>(samples_.size()),
                       FewValues(piece.fills)});
    }
    view_ = {arrays_.add(stream.upload(views)), static_cast<int>(views.size()), arrays_.add(stream.upload(samples_)),
             arrays_.add(stream.upload(blocks_)), arrays_.add(stream.upload(places_))};
  }

  const GroupView& view() const { return view_; }

 private:
  SampleView& add(const LayerPiece& piece, BandPlace place) {
    const PlacedRaster& raster = piece.rasters[place.raster];
    samples_.push_back({raster.window, raster.type, static_cast<int>(blocks_.size()), list(raster.cols),
                        list(raster.rows), place.offset});
    for (const BlockValues& values : raster.values) blocks_.push_back(values.get());
    return samples_.back();
  }

  /// Most bands lie alike, and one list for them all stays in the GPU's cache.
  int list(const std::vector<BlockPlace>& places) {
    for (const auto& [listed, first] : lists_) {
      if (*listed == places) return first;
    }
    lists_.emplace_back(&places, static_cast<int>(places_.size()));
    places_.insert(places_.end(), places.begin(), places.end());
    return lists_.back().second;
  }

  const std::uint8_t* table_on_device(std::span<const std::uint8_t> table, Stream& stream) {
    if (!std::ranges::equal(table, latest_table_)) latest_on_device_ = arrays_.add(stream.upload(table));
    latest_table_ = table;
    return latest_on_device_;
  }

  std::vector<SampleView> samples_;
  std::vector<const std::uint8_t*> blocks_;
  std::vector<BlockPlace> places_;
  std::vector<std::pair<const std::vector<BlockPlace>*, int>> lists_;
  std::span<const std::uint8_t> latest_table_;
  const std::uint8_t* latest_on_device_ = nullptr;
  DeviceArrays arrays_;
  GroupView view_{};
};

}  // namespace geo::gpu
