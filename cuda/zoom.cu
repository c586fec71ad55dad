#include "cuda/gpu.hpp"
#include "cuda/launch.cuh"
#include "cuda/tile_kernel.hpp"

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

constexpr int doubled_columns = 8;
constexpr int doubled_rows = 16;

/// At twice the size the weights are −3, 29, 111 and −9 over 128, or the reverse. With up to 16 bits a pixel, 32-bit
/// sums of whole numbers give the same result; and a power of two scales a double without rounding.
template <class W>
__device__ W quarter_left(W a, W b, W c, W d) {
  return a * -3 + b * 29 + c * 111 + d * -9;
}
template <class W>
__device__ W quarter_right(W a, W b, W c, W d) {
  return a * -9 + b * 111 + c * 29 + d * -3;
}

/// Each thread makes 8 × 16 pixels from 4 columns and their neighbours. The rows of both tiles are aligned.
template <class T>
__global__ void __launch_bounds__(block_threads) zoom_twice(const ZoomJob job, const Blocks blocks, int least) {
  using W = std::conditional_t<std::is_integral_v<T>, int, double>;
  const Window block = blocks[blockIdx.x];
  const int col = block.col + threadIdx.x * doubled_columns;
  if (col >= job.window.end_col()) return;
  const int left = col / 2 - job.input.window.col;
  const bool first = left == 0;
  const bool last = left + 4 == job.input.window.width;
  PixelRun<T, 4> middles[doubled_rows / 2 + 4];
  PixelRun<T, 2> sides[doubled_rows / 2 + 4][2];
#pragma unroll
  for (int y = 0; y < doubled_rows / 2 + 4; ++y) {
    const T* source = job.input.as<T>() + job.input.row_start(block.row / 2 - 2 + y) + left;
    middles[y] = PixelRun<T, 4>::load(source);
    sides[y][0] = PixelRun<T, 2>::load(source - (first ? 0 : 2));
    sides[y][1] = PixelRun<T, 2>::load(source + (last ? 2 : 4));
  }
  W held[5][doubled_columns];
#pragma unroll
  for (int y = 0; y < doubled_rows / 2 + 4; ++y) {
    const T* middle = middles[y].at;
    const T given[] = {sides[y][0].at[0], first ? middle[0] : sides[y][0].at[1], middle[0],        middle[1], middle[2],
                       middle[3],         last ? middle[3] : sides[y][1].at[0],  sides[y][1].at[1]};
    W cells[8];
#pragma unroll
    for (int i = 0; i < 8; ++i) cells[i] = given[i];
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      held[y % 5][2 * i] = quarter_left(cells[i], cells[i + 1], cells[i + 2], cells[i + 3]);
      held[y % 5][2 * i + 1] = quarter_right(cells[i + 1], cells[i + 2], cells[i + 3], cells[i + 4]);
    }
#pragma unroll
    for (int odd = 0; odd < 2 && y >= 4; ++odd) {
      PixelRun<T, doubled_columns> run;
#pragma unroll
      for (int i = 0; i < doubled_columns; ++i) {
        const auto tap = [&](int j) { return held[(y - 4 + odd + j) % 5][i]; };
        const W sum =
            odd ? quarter_right(tap(0), tap(1), tap(2), tap(3)) : quarter_left(tap(0), tap(1), tap(2), tap(3));
        if constexpr (std::is_integral_v<T>) {
          run.at[i] = static_cast<T>(math::clamped<int>((sum + 8192) >> 14, least, std::numeric_limits<T>::max()));
        } else {
          run.at[i] = math::to_pixel<T>(sum * 0x1p-14);
        }
      }
      const int row = block.row + 2 * (y - 4) + odd;
      if (row < job.window.end_row()) run.store(static_cast<T*>(job.output) + job.window.offset(col, row));
    }
  }
}

/// The same for bytes, with the instructions that multiply and add four bytes, or two half-words, at once.
__global__ void __launch_bounds__(block_threads) zoom_bytes_twice(const ZoomJob job, const Blocks blocks, int least) {
  constexpr int left_weights = static_cast<int>(0xf76f1dfd);
  constexpr int right_weights = static_cast<int>(0xfd1d6ff7);
  constexpr int bias = 1 << 14;  // brings a row's sum into a signed half-word
  const Window block = blocks[blockIdx.x];
  const int col = block.col + threadIdx.x * doubled_columns;
  if (col >= job.window.end_col()) return;
  const int left = col / 2 - job.input.window.col;
  const bool first = left == 0;
  const bool last = left + 4 == job.input.window.width;
  std::uint32_t words[doubled_rows / 2 + 4][3];
#pragma unroll
  for (int y = 0; y < doubled_rows / 2 + 4; ++y) {
    const auto* source = reinterpret_cast<const std::uint32_t*>(job.input.as<char>() +
                                                                job.input.row_start(block.row / 2 - 2 + y) + left);
    words[y][0] = __ldg(source - (first ? 0 : 1));
    words[y][1] = __ldg(source);
    words[y][2] = __ldg(source + (last ? 0 : 1));
  }
  int pairs[4][doubled_columns] = {};  // a row's sum in the high half, and that of the row above in the low
#pragma unroll
  for (int y = 0; y < doubled_rows / 2 + 4; ++y) {
    const std::uint32_t* own = words[y];
    const std::uint32_t taps[] = {__byte_perm(own[0], own[1], first ? 0x5444 : 0x5432),
                                  __byte_perm(own[0], own[1], first ? 0x6544 : 0x6543), own[1],
                                  __byte_perm(own[1], own[2], last ? 0x3321 : 0x4321),
                                  __byte_perm(own[1], own[2], last ? 0x3332 : 0x5432)};
#pragma unroll
    for (int i = 0; i < doubled_columns; ++i) {
      int sum = 0;
      asm("dp4a.u32.s32 %0, %1, %2, %3;"
          : "=r"(sum)
          : "r"(taps[(i + 1) / 2]), "r"(i % 2 == 0 ? left_weights : right_weights), "r"(-bias));
      pairs[y % 4][i] = __byte_perm(pairs[(y + 3) % 4][i], sum, 0x5432);
    }
#pragma unroll
    for (int odd = 0; odd < 2 && y >= 4; ++odd) {
      const int weights = odd ? right_weights : left_weights;
      int sums[doubled_columns];
#pragma unroll
      for (int i = 0; i < doubled_columns; ++i) {
        const int upper = __dp2a_lo(pairs[(y + 1 + odd) % 4][i], weights, 128 * bias + 8192);
        sums[i] = max(__dp2a_hi(pairs[(y + 3 + odd) % 4][i], weights, upper) >> 14, least);
      }
      PixelRun<std::uint32_t, 2> run{};
#pragma unroll
      for (int i = doubled_columns - 2; i >= 0; i -= 2)
        asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %0;" : "+r"(run.at[i / 4]) : "r"(sums[i + 1]), "r"(sums[i]));
      const int row = block.row + 2 * (y - 4) + odd;
      if (row < job.window.end_row())
        run.store(static_cast<std::uint32_t*>(job.output) + job.window.offset(col, row) / 4);
    }
  }
}

template <class T>
void queue_zoom(const ZoomJob& job, std::uint8_t* valid, cudaStream_t stream) {
  if constexpr ((std::is_unsigned_v<T> && sizeof(T) <= 2) || std::is_same_v<T, float>) {
    const bool twice = !job.across.on_nodes && job.across.to == 2 * job.across.from && job.down.to == 2 * job.down.from;
    const bool aligned = job.window.col % 2 == 0 && job.window.row % 2 == 0 &&
                         job.window.width % doubled_columns == 0 &&
                         (job.input.window.width | (job.window.col / 2 - job.input.window.col)) % 4 == 0;
    if (twice && aligned && !valid && !(job.nodata > 0)) {
      const Blocks blocks(job.window, {block_threads * doubled_columns, doubled_rows});
      auto kernel = zoom_bytes_twice;
      if constexpr (sizeof(T) > 1) kernel = zoom_twice<T>;
      kernel<<<blocks.count(), block_threads, 0, stream>>>(job, blocks, job.nodata == 0 ? 1 : 0);
      return;
    }
  }
  const Blocks blocks(job.window, {block_threads, block_rows});
  (valid ? zoom<T, true> : zoom<T, false>)<<<blocks.count(), block_threads, 0, stream>>>(job, blocks, valid);
}

class ZoomKernel final : public TileKernel {
 public:
  ZoomKernel(const Zoom& job, int device) : TileKernel(device), job_(job) {}

  Window input_window(const Window& output) const override { return job_.input_window(output); }

  Footprint footprint() const override {
    const std::size_t output = pixel_bytes(job_.bands) + job_.bands.size();
    return {2 * output, output};
  }

  DeviceTile compute(const DeviceTile& input, const Window& output, Lane& lane) const override {
    DeviceTile result(output, types_of(job_.bands), lane);
    for (std::size_t band = 0; band < result.bands.size(); ++band) {
      DevicePlane& plane = result.bands[band];
      const ZoomJob job = job_.job(band, input.view(band), output, plane.bytes.get());
      if (job.input.valid) plane.valid = lane.allocate<std::uint8_t>(output.pixels());
      with_type(plane.type, [&](auto zero) { queue_zoom<decltype(zero)>(job, plane.valid.get(), lane.stream()); });
      check_launch();
    }
    return result;
  }

 private:
  Zoom job_;
};

}  // namespace

std::unique_ptr<Kernel> make_kernel(const Zoom& job, int device) { return std::make_unique<ZoomKernel>(job, device); }

}  // namespace geo::gpu
