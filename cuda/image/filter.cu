#include "cuda/image/filter.cuh"
#include "cuda/kernels.hpp"
#include "geo/math/separable.hpp"

namespace geo::gpu {
namespace {

constexpr int block_threads = 128;
constexpr int gradient_rows = 4;

/// Each thread goes down its columns, so that it reads each row once. With one column it serves any tile; with four,
/// those without nodata whose rows are aligned.
template <math::Gradient Kind, class T, int Columns>
__global__ void __launch_bounds__(block_threads) gradients(const PlaneJob job, const Blocks blocks) {
  using W = std::conditional_t<sizeof(T) <= 2, int, double>;
  const Window block = blocks[blockIdx.x];
  const int col = block.col + threadIdx.x * Columns;
  if (col >= job.window.end_col()) return;
  const int columns[] = {job.input.column(col - 1), job.input.column(col), job.input.column(col + Columns)};
  T values[gradient_rows + 2][Columns + 2];
  bool valid[gradient_rows + 2][3];
#pragma unroll
  for (int y = 0; y < gradient_rows + 2; ++y) {
    const std::size_t start = job.input.row_start(block.row + y - 1);
    const T* row = job.input.as<T>() + start;
    const auto middle = PixelRun<T, Columns>::load(row + columns[1]);
    values[y][0] = row[columns[0]];
    values[y][Columns + 1] = row[columns[2]];
#pragma unroll
    for (int x = 0; x < Columns; ++x) values[y][x + 1] = middle.at[x];
#pragma unroll
    for (int x = 0; x < 3; ++x) valid[y][x] = Columns > 1 || job.input.valid_at(start + columns[x]);
  }
  std::size_t pixel = job.window.offset(col, block.row);
#pragma unroll
  for (int y = 0; y < gradient_rows; ++y, pixel += job.window.width) {
    PixelRun<float, Columns> responses;
#pragma unroll
    for (int x = 0; x < Columns; ++x) {
      W cells[3][3];
#pragma unroll
      for (int i = 0; i < 9; ++i)
        cells[i / 3][i % 3] = valid[y + i / 3][i % 3] ? values[y + i / 3][x + i % 3] : values[y + 1][x + 1];
      responses.at[x] = math::gradient<Kind>(cells);
    }
    if (block.row + y >= job.window.end_row()) return;
    if constexpr (Columns > 1) {
      responses.store(static_cast<float*>(job.output) + pixel);
    } else {
      job.store_response(pixel, responses.at[0]);
    }
  }
}

template <math::Gradient Kind>
void queue_gradients(const PlaneJob& job, cudaStream_t stream) {
  const Window& input = job.input.window;
  const bool aligned = (input.width | job.window.width | (job.window.col - input.col)) % 4 == 0;
  with_type(job.input.type, [&](auto zero) {
    using T = decltype(zero);
    constexpr int most =
        std::is_same_v<T, std::uint8_t> || std::is_same_v<T, std::uint16_t> || std::is_same_v<T, float> ? 4 : 1;
    const int columns = aligned && !job.input.valid && !job.as_mask ? most : 1;
    const Blocks blocks(job.window, {block_threads * columns, gradient_rows});
    (columns > 1 ? gradients<Kind, T, most> : gradients<Kind, T, 1>)<<<blocks.count(), block_threads, 0, stream>>>(
        job, blocks);
  });
}

/// The sums of the rows stay in shared memory.
template <class Sums>
__global__ void separable(const PlaneJob job, const Blocks blocks) {
  extern __shared__ double shared[];
  const Window block = blocks[blockIdx.x];
  Sums* rows = reinterpret_cast<Sums*>(shared) + threadIdx.x;
  const int halo = job.size / 2;
  const int col = block.col + threadIdx.x;
  for (int y = threadIdx.y; y < block.height + 2 * halo; y += blockDim.y) {
    Sums sums{NAN};
    for (int tap = 0; tap < job.size; ++tap)
      sums.add_cell(job.input.cell(col - halo + tap, block.row - halo + y), job.taps, tap);
    rows[y * block.width] = sums;
  }
  __syncthreads();
  for (int y = threadIdx.y; y < block.height && block.row + y < job.window.end_row() && col < job.window.end_col();
       y += blockDim.y) {
    Sums sums{job.input.cell(col, block.row + y)};
    for (int tap = 0; tap < job.size; ++tap) sums.add_row(rows[(y + tap) * block.width], job.taps, tap);
    const std::size_t pixel = job.window.offset(col, block.row + y);
    if (job.output) job.store_response(pixel, static_cast<float>(sums.result()));
    if constexpr (requires { sums.variance(); }) {
      if (job.deviation) job.deviation[pixel] = static_cast<float>(sqrt(sums.variance()));
    }
  }
}

template <class Sums>
void queue_separable(const PlaneJob& job, cudaStream_t stream) {
  constexpr int columns = 8;
  const Blocks blocks(job.window, {columns, 129 - std::min(job.size, 77)});
  const std::size_t bytes = sizeof(Sums) * columns * (blocks.size.height + job.size - 1);
  separable<Sums><<<blocks.count(), dim3(columns, 32), bytes, stream>>>(job, blocks);
}

/// Counts the window's classes one by one, from the largest id down.
template <class T>
__global__ void majority(const PlaneJob job) {
  const std::size_t pixel = thread_index();
  if (pixel >= job.window.pixels()) return;
  const int col = job.window.col + static_cast<int>(pixel % job.window.width);
  const int row = job.window.row + static_cast<int>(pixel / job.window.width);
  const Window& map = job.input.window;
  const T own = job.input.as<T>()[map.offset(col, row)];
  constexpr int absent = std::numeric_limits<int>::min();
  T winner = own;
  int most = 0;
  for (int id = std::numeric_limits<int>::max(); id != absent;) {
    int votes = 0;
    int next = absent;
    for (int y = max(row - job.size / 2, map.row); y <= min(row + job.size / 2, map.end_row() - 1); ++y) {
      const int reach = job.reach(y - row);
      for (int x = max(col - reach, map.col); x <= min(col + reach, map.end_col() - 1); ++x) {
        const int cell =
            job.input.valid_at(map.offset(x, y)) ? static_cast<int>(job.input.as<T>()[map.offset(x, y)]) : absent;
        votes += cell == id ? 1 : 0;
        next = max(next, cell < id ? cell : absent);
      }
    }
    if (votes >= most) winner = votes > most ? static_cast<T>(id) : own;
    most = max(most, votes);
    id = next;
  }
  static_cast<T*>(job.output)[pixel] = winner;
}

void queue(FilterStep::Work work, const PlaneJob& job, Stream& stream) {
  using Work = FilterStep::Work;
  const cudaStream_t handle = stream.handle();
  switch (work) {
    case Work::copy:
      return copy_pixels(job.input.values, job.input.window, job.output, job.window, size_of(job.input.type), stream);
    case Work::median: return queue_median(job, stream);
    case Work::moments: return queue_separable<math::Moments<double>>(job, handle);
    case Work::log: return queue_separable<math::Laplacian<double>>(job, handle);
    case Work::gradient:
      return math::with_gradient(job.gradient, [&](auto kind) { queue_gradients<decltype(kind)::value>(job, handle); });
    case Work::majority:
      return with_type(job.input.type, [&](auto zero) {
        majority<decltype(zero)><<<blocks_for(job.window.pixels(), block_threads), block_threads, 0, handle>>>(job);
      });
  }
}

class FilterKernel final : public TileKernel {
 public:
  FilterKernel(const Filtering& job, const Device& device)
      : TileKernel(device),
        job_(job),
        steps_(job.steps()),
        bands_(job.output_bands()),
        taps_(device.keep(job.log_taps())) {}

  Window input_window(const Window& output) const override { return output.grown(job_.halo()); }

  Footprint footprint() const override {
    const std::size_t output = pixel_bytes(bands_) + 2 * job_.bands.size();
    return {pixel_bytes(job_.bands) + output, output};
  }

  DeviceTile compute(const DeviceTile& input, const Window& output, Stream& stream) const override {
    DeviceTile result(output, types_of(bands_), stream);
    result.valid = crop_mask(input.valid, input.window, output, stream);
    for (std::size_t band = 0; band < input.bands.size(); ++band)
      result.bands[band].valid = crop_mask(input.bands[band].valid, input.window, output, stream);
    const std::vector<void*> planes = result.planes();
    for (const FilterStep& step : steps_) {
      queue(step.work, job_.job(step, input.view(step.input), output, planes, taps_.get()), stream);
      check_launch();
    }
    return result;
  }

 private:
  Filtering job_;
  std::vector<FilterStep> steps_;
  std::vector<Band> bands_;
  DeviceArray<double> taps_;
};

}  // namespace

std::unique_ptr<TileKernel> make_kernel(const Filtering& job, const Device& device) {
  return std::make_unique<FilterKernel>(job, device);
}

}  // namespace geo::gpu
