#include <bit>

#include "cuda/image/filter.cuh"
#include "geo/math/median.hpp"
#include "geo/math/selection.hpp"

namespace geo::gpu {
namespace {

using math::windows_per_network;

constexpr int block_threads = 256;
constexpr int block_width = 128;
constexpr int block_height = 32;

/// The lower median of the valid cells of a window, found bit by bit.
__device__ __noinline__ std::uint32_t median_of_valid(const std::uint32_t* keys, const bool* valid, int pitch, int side,
                                                      int bits) {
  const auto count_below = [&](std::uint64_t limit) {
    int count = 0;
    for (int row = 0; row < side; ++row) {
      for (int at = row * pitch; at < row * pitch + side; ++at) count += valid[at] && keys[at] < limit ? 1 : 0;
    }
    return count;
  };
  const int wanted = (count_below(~std::uint64_t{0}) - 1) / 2;
  std::uint32_t key = 0;
  for (int bit = bits - 1; bit >= 0; --bit) key |= count_below(key | 1U << bit) <= wanted ? 1U << bit : 0;
  return key;
}

template <int Side>
__global__ void __launch_bounds__(block_threads) median_by_network(const PlaneJob job, const Blocks blocks) {
  constexpr int pitch = block_width + Side - 1;
  constexpr int cells = pitch * (block_height + Side - 1);
  __shared__ std::uint32_t keys[cells];
  __shared__ bool valid[cells];
  const Window block = blocks[blockIdx.x];
  const auto source_of = [&](unsigned cell) {
    return job.input.row_start(block.row - Side / 2 + cell / pitch) +
           job.input.column(block.col - Side / 2 + cell % pitch);
  };
  with_type(job.input.type, [&](auto zero) {
    using T = decltype(zero);
    if constexpr (sizeof(T) <= 4) {
      // Each thread keeps to one column, and the few columns of the halo come after.
      const int own = threadIdx.x % block_width;
      const T* column = job.input.as<T>() + job.input.column(block.col - Side / 2 + own);
#pragma unroll
      for (int pair = 0; pair < block_height + Side - 1; pair += block_threads / block_width) {
        const int y = pair + threadIdx.x / block_width;
        keys[y * pitch + own] = math::to_key(__ldg(column + job.input.row_start(block.row - Side / 2 + y)));
      }
      for (unsigned i = threadIdx.x; i < (Side - 1) * (block_height + Side - 1); i += block_threads) {
        const unsigned cell = i / (Side - 1) * pitch + block_width + i % (Side - 1);
        keys[cell] = math::to_key(__ldg(job.input.as<T>() + source_of(cell)));
      }
    }
  });
  bool gaps = false;
  for (unsigned cell = threadIdx.x; job.input.valid && cell < cells; cell += block_threads)
    gaps |= !(valid[cell] = job.input.valid[source_of(cell)] != 0);
  gaps = __syncthreads_or(gaps);

  const int x = threadIdx.x % block_width;
  const int height = min(block_height, job.window.end_row() - block.row);
  if (block.col + x >= job.window.end_col()) return;
#pragma unroll 1
  for (int y = threadIdx.x / block_width * windows_per_network; y < height;
       y += block_threads / block_width * windows_per_network) {
    std::uint32_t found[windows_per_network] = {};
    if (gaps) {
#pragma unroll
      for (int i = 0; i < windows_per_network; ++i) {
        const int corner = (y + i) * pitch + x;
        if (valid[corner + Side / 2 * (pitch + 1)])
          found[i] = median_of_valid(keys + corner, valid + corner, pitch, Side, 8 * size_of(job.input.type));
      }
    } else {
      math::Sorted<std::uint32_t, Side> rows[Side + windows_per_network - 1];
#pragma unroll
      for (int i = 0; i < Side + windows_per_network - 1; ++i) rows[i] = math::sort<Side>(keys + (y + i) * pitch + x);
      math::select_medians(rows, found);
    }
    with_type(job.input.type, [&](auto zero) {
      using T = decltype(zero);
      if constexpr (sizeof(T) <= 4) {
        T* to = static_cast<T*>(job.output) + job.window.offset(block.col + x, block.row + y);
#pragma unroll
        for (int i = 0; i < windows_per_network; ++i) {
          if (y + i < height) to[i * job.window.width] = math::from_key<T>(found[i]);
        }
      }
    });
  }
}

/// A bitonic sort by the whole block; `count` is a power of two.
__device__ void sort_cells(double* values, std::uint16_t* places, int count) {
  for (int run = 2; run <= count; run *= 2) {
    for (int gap = run / 2; gap > 0; gap /= 2) {
      __syncthreads();
      for (int pair = threadIdx.x; pair < count / 2; pair += block_threads) {
        const int low = 2 * pair - (pair & (gap - 1));
        const double a = values[low];
        const double b = values[low + gap];
        if ((low & run) == 0 ? a <= b : a >= b) continue;
        values[low] = b;
        values[low + gap] = a;
        const std::uint16_t place = places[low];
        places[low] = places[low + gap];
        places[low + gap] = place;
      }
    }
  }
  __syncthreads();
}

/// Each block of threads has `room` values, and twice as many indices, to work in.
__global__ void __launch_bounds__(block_threads)
    median_by_ranks(const PlaneJob job, const Blocks blocks, int room, double* all_values, std::uint16_t* indices) {
  double* values = all_values + static_cast<std::size_t>(blockIdx.x) * room;
  std::uint16_t* places = indices + static_cast<std::size_t>(blockIdx.x) * room * 2;
  std::uint16_t* ranks = places + room;
  for (unsigned index = blockIdx.x; index < blocks.count(); index += gridDim.x) {
    const Window block = blocks[index];
    const Window area = block.grown(job.size / 2);
    __syncthreads();
    for (int cell = threadIdx.x; cell < room; cell += block_threads) {
      const int col = cell % area.width;
      const int row = cell / area.width;
      values[cell] =
          row < area.height ? math::or_else(job.input.cell(area.col + col, area.row + row), HUGE_VAL) : HUGE_VAL;
      places[cell] = static_cast<std::uint16_t>(row << 8 | col);
      ranks[cell] = math::RankedBlock::no_rank;
    }
    sort_cells(values, places, room);
    for (int rank = threadIdx.x; rank < room && values[rank] < HUGE_VAL; rank += block_threads)
      ranks[(places[rank] >> 8) * area.width + (places[rank] & 255)] = static_cast<std::uint16_t>(rank);
    __syncthreads();

    // Each column is shared among as many threads as there are to spare.
    const int x = threadIdx.x % block.width;
    const int rows = divide_up(block.height, block_threads / block.width);
    const int top = threadIdx.x / block.width * rows;
    const int end = min(top + rows, min(block.height, job.window.end_row() - block.row));
    if (block.col + x >= job.window.end_col() || top >= end) continue;
    const std::uint16_t own = ranks[(top + job.size / 2) * area.width + x + job.size / 2];
    int pivot = own == math::RankedBlock::no_rank ? 0 : own;
    math::RankedBlock{job.size, area.width, ranks, places}.walk(x, top, end, pivot, [&](int y, int cell) {
      with_type(job.input.type, [&](auto zero) {
        using T = decltype(zero);
        static_cast<T*>(job.output)[job.window.offset(block.col + x, block.row + y)] =
            static_cast<T>(values[ranks[cell]] + 0.0);
      });
    });
  }
}

template <int... Sides>
bool queue_network(const PlaneJob& job, cudaStream_t stream) {
  const Blocks blocks(job.window, {block_width, block_height});
  return job.input.type != PixelType::float64 &&
         ((job.size == Sides &&
           (median_by_network<Sides><<<blocks.count(), block_threads, 0, stream>>>(job, blocks), true)) ||
          ...);
}

}  // namespace

void queue_median(const PlaneJob& job, Stream& stream) {
  if (queue_network<3, 5, 7, 9, 11>(job, stream.handle())) return;
  const int side = math::RankedBlock::side_for(job.size);
  const Blocks blocks(job.window, {side, side});
  const std::size_t room = std::bit_ceil(Window{0, 0, side, side}.grown(job.size / 2).pixels());
  const auto at_once = static_cast<unsigned>(std::min<std::size_t>(blocks.count(), (std::size_t{1} << 23) / room));
  const auto values = stream.allocate<double>(at_once * room);
  const auto indices = stream.allocate<std::uint16_t>(at_once * room * 2);
  median_by_ranks<<<at_once, block_threads, 0, stream.handle()>>>(job, blocks, static_cast<int>(room), values.get(),
                                                                  indices.get());
}

}  // namespace geo::gpu
