#include "cuda/kernels.hpp"
#include "cuda/series/compose.cuh"
#include "cuda/series/decoding.hpp"
#include "cuda/series/validity.cuh"
#include "geo/core/parallel.hpp"
#include "geo/features/index/indexed_source.hpp"

namespace geo::gpu {
namespace {

constexpr int block_threads = 256;

__global__ void pick_pixels(const float* const* planes, const std::uint32_t* pixels, std::size_t count, float* picked) {
  if (thread_index() < count) picked[blockIdx.y * count + thread_index()] = planes[blockIdx.y][pixels[thread_index()]];
}

/// A thread for each group and plane.
__global__ void sum_stretches(const float* const* planes, const OwnedPixels* stretches, const std::uint32_t* starts,
                              std::size_t groups, double* sums) {
  const std::size_t group = thread_index();
  if (group >= groups) return;
  double sum = 0;
  double squares = 0;
  for (std::uint32_t stretch = starts[group]; stretch < starts[group + 1]; ++stretch) {
    const float* values = planes[blockIdx.y] + stretches[stretch].first;
    for (std::uint32_t pixel = 0; pixel < stretches[stretch].length; ++pixel) {
      const double value = values[pixel];
      sum += value;
      squares += value * value;
    }
  }
  double* result = sums + 2 * (group * gridDim.y + blockIdx.y);
  result[0] = sum;
  result[1] = squares;
}

class GpuCompositor final : public Compositor, public DeviceMemory {
 public:
  GpuCompositor(const CompositeShape& shape, const Device& device)
      : shape_(shape), device_(device), jpeg_2000_(device) {
    std::vector<Index::Instruction> steps;
    std::vector<int> starts{0};
    for (std::size_t index = 0; shape.indices && index < shape.indices->indices.size(); ++index) {
      const Index& formula = shape.indices->indices[index];
      computes_indices_ &= formula.is_portable() && formula.instructions().size() <= most_index_steps;
      for (Index::Instruction step : formula.instructions()) {
        if (step.operation == Index::Instruction::variable) step.left = shape.indices->operands[index][step.left];
        steps.push_back(step);
      }
      starts.push_back(static_cast<int>(steps.size()));
    }
    view_ = {shape.periods,
             {arrays_.add(device.keep(shape.statistics)), shape.statistics.size()},
             shape.features,
             shape.gaps,
             shape.features - static_cast<int>(starts.size()) + 1,
             arrays_.add(device.keep(steps)),
             arrays_.add(device.keep(starts))};
  }

  std::unique_ptr<Work> begin(const Tile& wanted) const override;

  /// Of the free memory, tiles get a half; or an eighth, while a half keeps blocks for the next pass. The blocks of
  /// the groups get an eighth, their coded bytes another, and those that windows share a third one.
  void begin_pass(const BlockPass& pass) override {
    const std::size_t eighth = device_.free_memory() / pass.shares / 8;
    with_halo_ = pass.with_halo;
    group_bytes_ = eighth / tiles_in_flight;
    most_pixels_ = (pass.keeps_blocks ? 1 : 4) * eighth / tiles_in_flight / (shape_.bands() * sizeof(float) + 2);
    cache_.begin_pass({std::min(pass.row_bytes, eighth), pass.keeps_blocks ? 4 * eighth : 0});
  }

  std::size_t room_for_blocks(const Window& /*window*/) const override { return group_bytes_; }
  bool computes_indices() const override { return computes_indices_; }
  std::optional<std::size_t> most_resident_pixels() const override { return most_pixels_; }

  void pick(std::span<const float* const> planes, std::span<const std::uint32_t> pixels,
            std::span<float* const> targets) const override {
    const auto stream = device_.borrow_stream();
    Buffer<float> picked(planes.size() * pixels.size());
    const auto values = stream->allocate<float>(picked.size());
    pick_pixels<<<dim3(blocks_for(pixels.size(), block_threads), planes.size()), block_threads, 0, stream->handle()>>>(
        stream->upload(planes).get(), stream->upload(pixels).get(), pixels.size(), values.get());
    check_launch();
    stream->download(values.get(), std::span(picked));
    for (std::size_t i = 0; i < planes.size(); ++i) std::copy_n(&picked[i * pixels.size()], pixels.size(), targets[i]);
  }

  Buffer<double> sum(std::span<const float* const> planes, std::span<const OwnedPixels> stretches,
                     std::span<const std::uint32_t> starts) const override {
    const auto stream = device_.borrow_stream();
    const std::size_t groups = starts.size() - 1;
    Buffer<double> sums(2 * groups * planes.size());
    const auto on_device = stream->allocate<double>(sums.size());
    sum_stretches<<<dim3(blocks_for(groups, block_threads), planes.size()), block_threads, 0, stream->handle()>>>(
        stream->upload(planes).get(), stream->upload(stretches).get(), stream->upload(starts).get(), groups,
        on_device.get());
    check_launch();
    stream->download(on_device.get(), std::span(sums));
    return sums;
  }

 private:
  friend class GpuWork;

  CompositeShape shape_;
  const Device& device_;
  DeviceArrays arrays_;
  ShapeView view_{};
  bool computes_indices_ = true;
  bool with_halo_ = false;
  std::size_t group_bytes_ = 0;
  std::size_t most_pixels_ = 0;
  mutable BlockCache cache_;
  mutable Jpeg2000Decoder jpeg_2000_;
};

/// Each step waits for its kernels, since the blocks that they read may be freed as soon as it returns.
class GpuWork final : public Compositor::Work {
 public:
  GpuWork(const GpuCompositor& owner, const Tile& wanted)
      : owner_(owner),
        device_(owner.device_),
        wanted_(wanted),
        cells_(wanted.window, cell_size),
        stream_(device_.borrow_stream()),
        resident_wanted_(stream_->upload(wanted.valid)),
        valid_(stream_->allocate<std::uint8_t>(wanted.valid.size())),
        counts_(stream_->allocate_zeros<unsigned>(1 + owner.shape_.periods)),
        plane_floats_(aligned(wanted.valid.size() * sizeof(float)) / sizeof(float)) {}

  /// What the host has read moves to the device.
  void take(LayerPiece& piece) override {
    if (piece.valid.empty()) return;
    const auto stream = device_.borrow_stream();
    Stream::Copier copier(*stream);
    const auto moved = [&](const std::uint8_t* bytes, std::size_t count) {
      const std::shared_ptr<std::uint8_t> memory = device_.allocate_shared(count);
      copier.copy(memory.get(), {bytes, count});
      copier.finish();
      return memory;
    };
    piece.valid_on_device = moved(piece.valid.data(), piece.valid.size());
    piece.valid = Buffer<std::uint8_t>();
    for (PlacedRaster& raster : piece.rasters) {
      if (!raster.stored)
        raster.values[0] = moved(raster.values[0].get(), raster.window.pixels() * size_of(raster.type));
    }
  }

  void reduce(PeriodGroup periods, std::span<LayerPiece> pieces) override {
    std::vector<DeviceArray<std::uint8_t>> masks;
    std::vector<std::uint8_t*> valid;
    for (const LayerPiece& piece : pieces) {
      masks.push_back(stream_->allocate<std::uint8_t>(piece.valid_on_device ? 0 : piece.window.pixels()));
      valid.push_back(piece.valid_on_device ? piece.valid_on_device.get() : masks.back().get());
    }
    decode(pieces, true, [&](std::size_t /*piece*/, const Window& part) { return any_valid(wanted_, part); });
    const std::vector<std::uint8_t> clear_cells = mask(pieces, valid);
    decode(pieces, false, [&](std::size_t piece, const Window& part) {
      return any_is_set(&clear_cells[piece * cells_.count()], part);
    });

    const GroupOnDevice group(pieces, valid, *stream_);
    const auto found_fills = stream_->allocate_zeros<unsigned>(pieces.size() + 1);
    if (!pieces.empty())
      hide_nodata_and_fills<<<grid_for(pieces), cell_threads(), 0, stream_->handle()>>>(group.view(), cells_,
                                                                                        found_fills.get());
    compose(periods, pieces, group.view());
    std::vector<unsigned> fills(pieces.size() + 1);
    stream_->download(found_fills.get(), std::span(fills));
    for (std::size_t index = 0; index < pieces.size(); ++index) {
      for (std::size_t fill = 0; fill < pieces[index].fills.size(); ++fill) {
        if (fills[index] >> fill & 1) pieces[index].note_fill(pieces[index].fills[fill]);
      }
    }
  }

  Composed finish() override {
    const int bands = owner_.shape_.bands();
    Composed composed{Tile(wanted_.window, std::vector(wanted_.may_stay_on_device ? 0 : bands, PixelType::float32))};
    Tile& tile = composed.tile;
    stream_->download(valid_.get(), std::span(tile.valid));
    std::vector<unsigned> counts(1 + owner_.shape_.periods);
    stream_->download(counts_.get(), std::span(counts));
    composed.clear_pixels = counts[0];
    composed.gap_pixels.assign(counts.begin() + 1, counts.end());
    if (wanted_.may_stay_on_device) {
      for (int band = 0; band < bands; ++band)
        tile.bands.emplace_back(DeviceValues{&owner_, {planes_, planes()[band]}});
    } else {
      parallel_each(bands, [&](std::size_t band) {
        device_.borrow_stream()->download(planes()[band], std::span(tile.bands[band].as<float>(), tile.valid.size()));
      });
    }
    return composed;
  }

 private:
  static dim3 cell_threads() { return dim3(cell_size.width, cell_size.height); }
  dim3 grid_for(std::span<const LayerPiece> pieces) const { return dim3(cells_.count(), pieces.size()); }
  math::Runs planes() const { return {reinterpret_cast<float*>(planes_.get()), plane_floats_}; }

  /// Of the cells that `part` touches.
  bool any_is_set(const std::uint8_t* cells, const Window& part) const {
    const int first_col = (part.col - wanted_.window.col) / cell_size.width;
    const int first_row = (part.row - wanted_.window.row) / cell_size.height;
    const int end_col = divide_up(part.end_col() - wanted_.window.col, cell_size.width);
    const int end_row = divide_up(part.end_row() - wanted_.window.row, cell_size.height);
    return any_valid(cells, {0, 0, cells_.across, end_row},
                     {first_col, first_row, end_col - first_col, end_row - first_row});
  }

  void decode(std::span<LayerPiece> pieces, bool of_masks,
              const std::function<bool(std::size_t, const Window&)>& is_wanted) const {
    std::vector<BlockRequest> requests;
    for (std::size_t index = 0; index < pieces.size(); ++index)
      request_blocks(
          pieces[index], of_masks, owner_.with_halo_, [&](const Window& part) { return is_wanted(index, part); },
          requests);
    owner_.cache_.announce(requests);
    owner_.cache_.obtain(requests,
                         [&](std::span<BlockRequest> missing) { decode_blocks(missing, device_, owner_.jpeg_2000_); });
  }

  /// For each piece and cell, whether a pixel is left.
  std::vector<std::uint8_t> mask(std::span<const LayerPiece> pieces, std::span<std::uint8_t* const> valid) {
    std::vector<std::uint8_t> clear_cells(pieces.size() * cells_.count());
    if (pieces.empty()) return clear_cells;
    const GroupOnDevice group(pieces, valid, *stream_);
    const auto resident = stream_->allocate<std::uint8_t>(clear_cells.size());
    apply_masks<<<grid_for(pieces), cell_threads(), 0, stream_->handle()>>>(group.view(), cells_,
                                                                            resident_wanted_.get(), resident.get());
    check_launch();
    stream_->download(resident.get(), std::span(clear_cells));
    return clear_cells;
  }

  void compose(PeriodGroup periods, std::span<const LayerPiece> pieces, const GroupView& group) {
    if (!planes_) planes_ = device_.allocate_shared(owner_.shape_.bands() * plane_floats_ * sizeof(float));
    std::size_t runs = 2 * owner_.shape_.periods;
    for (int period = periods.first; period < periods.end; ++period)
      runs = std::max<std::size_t>(runs, std::ranges::count(pieces, period, &LayerPiece::period));
    // Each thread uses its scratch again and again, so that it stays in the cache.
    constexpr std::size_t most_threads = 1 << 18;
    constexpr std::size_t most_scratch = 1 << 24;
    const unsigned blocks =
        blocks_for(std::min({wanted_.valid.size(), most_threads, most_scratch / runs}), block_threads);
    const std::size_t threads = std::size_t{blocks} * block_threads;
    const auto scratch = stream_->allocate<float>(threads * runs);
    const ComposeTarget target{wanted_.window, resident_wanted_.get(), planes(), valid_.get(), counts_.get()};
    compose_pixels<<<blocks, block_threads, 0, stream_->handle()>>>(owner_.view_, group, periods, target,
                                                                    {scratch.get(), threads});
    check_launch();
  }

  const GpuCompositor& owner_;
  const Device& device_;
  const Tile& wanted_;
  Blocks cells_;
  Device::BorrowedStream stream_;
  DeviceArray<std::uint8_t> resident_wanted_;
  DeviceArray<std::uint8_t> valid_;
  DeviceArray<unsigned> counts_;
  std::size_t plane_floats_;
  std::shared_ptr<std::uint8_t> planes_;
};

std::unique_ptr<Compositor::Work> GpuCompositor::begin(const Tile& wanted) const {
  return std::make_unique<GpuWork>(*this, wanted);
}

}  // namespace

std::unique_ptr<Compositor> make_compositor(const CompositeShape& shape, const Device& device) {
  return std::make_unique<GpuCompositor>(shape, device);
}

}  // namespace geo::gpu
