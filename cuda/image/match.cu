#include "cuda/kernels.hpp"
#include "cuda/launch.cuh"
#include "geo/core/cancel.hpp"
#include "geo/image/matching.hpp"

namespace geo::gpu {
namespace {

using math::BestRotation;

constexpr int block_rows = 4;
constexpr int positions_per_word = 4;

/// The image under the positions of `window`, row by row and band by band within a row, and where their results go.
template <class Cell>
struct ImageRows {
  Cell* cells;
  int pitch;
  Window window;
  float* scores;
  std::uint16_t* angles;

  __device__ void store(int col, int row, const BestRotation& best) const {
    if (col >= window.end_col()) return;
    scores[window.offset(col, row)] = best.score;
    angles[window.offset(col, row)] = static_cast<std::uint16_t>(best.angle);
  }
  __device__ const Cell* corner(int col, int row, int bands) const {
    return cells + static_cast<std::size_t>(row - window.row) * bands * pitch + (col - window.col);
  }
};

template <class Cell>
__global__ void lay_band(const PlaneView plane, const Blocks area, int band, int bands, Cell* cells) {
  const Window block = area[blockIdx.x];
  const int col = block.col + threadIdx.x;
  for (int row = block.row; row < min(block.end_row(), area.window.end_row()) && col < area.window.end_col(); ++row) {
    const std::size_t line = static_cast<std::size_t>(row - area.window.row) * bands + band;
    const std::size_t from = plane.row_start(row) + plane.column(col);
    cells[line * area.window.width + col - area.window.col] = !plane.valid_at(from) ? 0
                                                              : sizeof(Cell) == 1   ? plane.as<Cell>()[from]
                                                                                    : static_cast<Cell>(plane.at(from));
  }
}

__device__ inline std::uint32_t add_differences(std::uint32_t sum, std::uint32_t a, std::uint32_t b) {
  asm("vabsdiff4.u32.u32.u32.add %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
  return sum;
}

/// Each thread has four neighbouring positions, so each word of a rotation serves four, and each of the image twelve.
template <int Rotations>
__global__ void __launch_bounds__(warp_size* block_rows)
    score_bytes(const math::RotationsView view, const math::RotationWord<std::uint32_t, Rotations>* __restrict__ words,
                const int* starts, const ImageRows<std::uint8_t> image_rows, const Blocks blocks) {
  const Window block = blocks[blockIdx.x];
  const int col = block.col + threadIdx.x * positions_per_word;
  const int row = block.row + threadIdx.y;
  if (col >= blocks.window.end_col() || row >= blocks.window.end_row()) return;
  const auto* image = reinterpret_cast<const std::uint32_t*>(image_rows.corner(col, row, view.bands));
  const int pitch = image_rows.pitch / 4;
  BestRotation best[positions_per_word];
  for (int group = 0; group < view.group_count; ++group) {
    std::uint32_t sums[positions_per_word][Rotations] = {};
#pragma unroll 4
    for (int index = starts[group], end = starts[group + 1]; index < end; ++index) {
      const auto word = words[index];
      const std::uint32_t* under = image + (static_cast<std::int64_t>(word.line) * pitch + word.word);
      const std::uint32_t low = __ldg(under);
      const std::uint32_t high = __ldg(under + 1);
#pragma unroll
      for (int j = 0; j < positions_per_word; ++j) {
        const std::uint32_t pixels = __funnelshift_r(low, high, 8 * j) & word.mask;
#pragma unroll
        for (int i = 0; i < Rotations; ++i) sums[j][i] = add_differences(sums[j][i], pixels, word.values[i]);
      }
    }
#pragma unroll
    for (int j = 0; j < positions_per_word; ++j) {
      std::uint32_t least = sums[j][0];
      int rotation = 0;
#pragma unroll
      for (int i = 1; i < Rotations; ++i) {
        rotation = sums[j][i] < least ? i : rotation;
        least = min(least, sums[j][i]);
      }
      best[j].offer(view.sad_score(view.groups[group], least), view.groups[group].first_angle + rotation);
    }
  }
#pragma unroll
  for (int j = 0; j < positions_per_word; ++j) image_rows.store(col + j, row, best[j]);
}

struct FloatImage {
  const float* corner;
  int bands;
  int pitch;
  __device__ const float* line(int band, int row) const {
    return corner + static_cast<std::size_t>(row * bands + band) * pitch;
  }
};

template <math::MatchMeasure L, int Rotations>
__global__ void __launch_bounds__(warp_size* block_rows)
    score_floats(const math::RotationsView view, const ImageRows<float> image_rows, const Blocks blocks) {
  const Window block = blocks[blockIdx.x];
  const int col = block.col + threadIdx.x;
  const int row = block.row + threadIdx.y;
  if (col >= blocks.window.end_col() || row >= blocks.window.end_row()) return;
  const FloatImage image{image_rows.corner(col, row, view.bands), view.bands, image_rows.pitch};
  BestRotation best;
  for (int index = 0; index < view.group_count; ++index) {
    const math::RotationGroup group = view.groups[index];
    const auto sum = math::sum_group<L, Rotations, float>(view, group, image);
    best.offer(view.score(group, sum.least, sum.spread), group.first_angle + static_cast<int>(sum.rotation));
  }
  image_rows.store(col, row, best);
}

template <int Rotations>
class MatchKernel final : public TileKernel {
 public:
  MatchKernel(const RotatedTemplates& job, const Device& device)
      : TileKernel(device), image_bytes_(pixel_bytes(job.bands())) {
    view_ = job.view([&](const auto& host) { return arrays_.add(device.keep(host)); });
    if (!job.packs()) return;
    const auto packed = job.words<std::uint32_t, Rotations>();
    words_ = device.keep(packed.words);
    starts_ = device.keep(packed.starts);
  }

  Window input_window(const Window& output) const override { return output.grown(view_.size / 2); }
  Footprint footprint() const override { return {image_bytes_ + view_.bands * sizeof(float) + 6, 6}; }

  DeviceTile compute(const DeviceTile& input, const Window& output, Stream& stream) const override {
    DeviceTile result(output, RotatedTemplates::output_types, stream);
    const dim3 threads(warp_size, block_rows);
    if (words_) {
      cover<std::uint8_t>(input, result, stream, [&](const ImageRows<std::uint8_t>& image_rows, const Window& strip) {
        const Blocks blocks(strip, {warp_size * positions_per_word, block_rows});
        score_bytes<Rotations>
            <<<blocks.count(), threads, 0, stream.handle()>>>(view_, words_.get(), starts_.get(), image_rows, blocks);
      });
    } else {
      const auto kernel = view_.measure == math::MatchMeasure::sad ? score_floats<math::MatchMeasure::sad, Rotations>
                                                                   : score_floats<math::MatchMeasure::zncc, Rotations>;
      cover<float>(input, result, stream, [&](const ImageRows<float>& image_rows, const Window& strip) {
        const Blocks blocks(strip, {warp_size, block_rows});
        kernel<<<blocks.count(), threads, 0, stream.handle()>>>(view_, image_rows, blocks);
      });
    }
    return result;
  }

 private:
  template <class Cell, class Launch>
  void cover(const DeviceTile& input, DeviceTile& result, Stream& stream, Launch launch) const {
    const Window& output = result.window;
    const int size = view_.size;
    const Blocks area(
        {output.col - size / 2, output.row - size / 2, round_up(output.width + size + 8, 4), output.height + size},
        {256, 8});
    const auto cells = stream.allocate<Cell>(area.window.pixels() * view_.bands);
    for (int band = 0; band < view_.bands; ++band)
      lay_band<<<area.count(), area.size.width, 0, stream.handle()>>>(input.view(band), area, band, view_.bands,
                                                                      cells.get());
    const ImageRows<Cell> image_rows{cells.get(), area.window.width, output,
                                     reinterpret_cast<float*>(result.bands[0].bytes.get()),
                                     reinterpret_cast<std::uint16_t*>(result.bands[1].bytes.get())};
    // A launch cannot be interrupted, so each is kept to some tenths of a second.
    const double terms_per_row =
        static_cast<double>(output.width) * size * size * view_.bands * view_.group_count * Rotations;
    const int rows = static_cast<int>(std::clamp<double>(2e12 / terms_per_row, block_rows, output.height + block_rows));
    for (int row = output.row; row < output.end_row(); row += rows) {
      if (row > output.row) stream.wait();
      throw_if_cancelled();
      launch(image_rows, intersection(output, {output.col, row, output.width, rows}));
      check_launch();
    }
  }

  std::size_t image_bytes_;
  DeviceArrays arrays_;
  math::RotationsView view_;
  DeviceArray<math::RotationWord<std::uint32_t, Rotations>> words_;
  DeviceArray<int> starts_;
};

}  // namespace

std::unique_ptr<TileKernel> make_kernel(const RotatedTemplates& job, const Device& device) {
  if (job.group_size() == 1) return std::make_unique<MatchKernel<1>>(job, device);
  return std::make_unique<MatchKernel<math::rotations_per_group>>(job, device);
}

}  // namespace geo::gpu
