#include "cuda/kernels.hpp"
#include "cuda/launch.cuh"
#include "geo/image/zoom.hpp"

namespace geo::gpu {
namespace {

constexpr int block_threads = 128;
constexpr int block_rows = 32;

/// Each thread goes down one column of the output, and keeps the four source rows that it has blended.
template <class T, bool Masked>
__global__ void __launch_bounds__(block_threads) zoom(const ZoomJob job, const Blocks blocks, std::uint8_t* valid) {
  __shared__ math::Taps rows[block_rows];
  const Window block = blocks[blockIdx.x];
  if (threadIdx.x < block_rows) rows[threadIdx.x] = job.down.taps(block.row + threadIdx.x);
  __syncthreads();
  const int col = block.col + threadIdx.x;
  if (col >= job.window.end_col()) return;
  const math::Taps x = job.across.taps(col);
  const int columns[] = {job.input.column(x.first), job.input.column(x.first + 1), job.input.column(x.first + 2),
                         job.input.column(x.first + 3)};
  struct Cells {
    T values[4];
    bool valid[4];
  };
  const auto fetch = [&](int row) {
    Cells cells;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const std::size_t at = job.input.row_start(row) + columns[i];
      cells.values[i] = __ldg(job.input.as<T>() + at);
      cells.valid[i] = !Masked || job.input.valid[at];
    }
    return cells;
  };
  const auto stretch = [&](const Cells& cells) {
    const auto at = [&](int i) { return cells.valid[i] ? static_cast<double>(cells.values[i]) : NAN; };
    return x.blend(at(0), at(1), at(2), at(3));
  };
  int top = rows[0].first;
  Cells next = fetch(top + 4);  // a row ahead, so that nothing waits for it
  double held[] = {stretch(fetch(top)), stretch(fetch(top + 1)), stretch(fetch(top + 2)), stretch(fetch(top + 3))};
  std::size_t pixel = job.window.offset(col, block.row);
  for (int i = 0; i < min(block_rows, job.window.end_row() - block.row); ++i, pixel += job.window.width) {
    const math::Taps& y = rows[i];
    for (; top < y.first; ++top) {
#pragma unroll
      for (int j = 0; j < 3; ++j) held[j] = held[j + 1];
      held[3] = stretch(next);
      next = fetch(top + 5);
    }
    double value = y.blend(held[0], held[1], held[2], held[3]);
    if (Masked) {
      valid[pixel] = job.input.valid[job.input.window.offset(x.nearest, y.nearest)];
      if (isnan(value) && valid[pixel]) value = job.beside_nodata(x, y);
    }
    T result = math::to_pixel<T>(value);
    if (std::is_integral_v<T> && result == job.nodata) result = job.off_nodata<T>(x.nearest, y.nearest);
    static_cast<T*>(job.output)[pixel] = result;
  }
}

template <class T>
void queue_zoom(const ZoomJob& job, std::uint8_t* valid, cudaStream_t stream) {
  const Blocks blocks(job.window, {block_threads, block_rows});
  (valid ? zoom<T, true> : zoom<T, false>)<<<blocks.count(), block_threads, 0, stream>>>(job, blocks, valid);
}

class ZoomKernel final : public TileKernel {
 public:
  ZoomKernel(const Zoom& job, const Device& device) : TileKernel(device), job_(job) {}

  Window input_window(const Window& output) const override { return job_.input_window(output); }

  Footprint footprint() const override {
    const std::size_t output = pixel_bytes(job_.bands) + job_.bands.size();
    return {2 * output, output};
  }

  DeviceTile compute(const DeviceTile& input, const Window& output, Stream& stream) const override {
    DeviceTile result(output, types_of(job_.bands), stream);
    for (std::size_t band = 0; band < result.bands.size(); ++band) {
      DevicePlane& plane = result.bands[band];
      const ZoomJob job = job_.job(band, input.view(band), output, plane.bytes.get());
      if (job.input.valid) plane.valid = stream.allocate<std::uint8_t>(output.pixels());
      with_type(plane.type, [&](auto zero) { queue_zoom<decltype(zero)>(job, plane.valid.get(), stream.handle()); });
      check_launch();
    }
    return result;
  }

 private:
  Zoom job_;
};

}  // namespace

std::unique_ptr<TileKernel> make_kernel(const Zoom& job, const Device& device) {
  return std::make_unique<ZoomKernel>(job, device);
}

}  // namespace geo::gpu
