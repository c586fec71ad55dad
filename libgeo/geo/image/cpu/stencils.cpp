// Gradients, moments and the Laplacian of Gaussian.
#include "geo/image/cpu/kernels.hpp"
#include "geo/image/cpu/patch.hpp"
#include "geo/math/separable.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geo/image/cpu/stencils.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace geo::cpu::HWY_NAMESPACE {

using Doubles = Lanes<double, GEO_VECTOR_BYTES>;

template <class W>
HWY_NOINLINE Patch<W> patch_of(const PlaneJob& job, const Window& block) {
  Patch<W> patch(widened(block, Doubles::count).grown(job.size / 2));
  patch.fill_values(job.input, NAN);
  return patch;
}

template <class T>
HWY_INLINE void store_responses(const PlaneJob& shared, std::size_t first, const T* __restrict responses, int count) {
  const PlaneJob job = shared;  // which no store can change
  for (int i = 0; i < count; ++i) job.store_response(first + i, static_cast<float>(responses[i]));
}

template <math::Gradient Kind, class W>
void gradients(const PlaneJob& job, const Window& block) {
  const Patch<W> patch = patch_of<W>(job, block);
  const int pitch = patch.area.width;
  Scratch<float> responses(block.width);
  for (int row = block.row; row < block.end_row(); ++row) {
    const W* __restrict centres = patch.at(block.col, row);
    float* __restrict to = responses.data();
    for (int i = 0, count = block.width; i < count; ++i) {
      W cells[3][3];
      GEO_UNROLL
      for (int j = 0; j < 9; ++j)
        cells[j / 3][j % 3] = math::or_else(centres[i + (j / 3 - 1) * pitch + j % 3 - 1], centres[i]);
      to[i] = math::gradient<Kind>(cells);
    }
    store_responses(job, job.window.offset(block.col, row), to, block.width);
  }
}

void gradient_block(const PlaneJob& job, const Window& block) {
  math::with_gradient(job.gradient, [&](auto kind) {
    (size_of(job.input.type) <= 2 ? gradients<kind(), float> : gradients<kind(), double>)(job, block);
  });
}

/// Goes down the block one vector of columns at a time.
template <template <class> class Sums>
void separable(const PlaneJob& job, const Window& block) {
  using Row = Sums<Doubles::Vector>;
  const Patch<double> patch = patch_of<double>(job, block);
  const int halo = job.size / 2;
  Scratch<Row> rows(patch.area.height);
  for (int col = block.col; col < block.end_col(); col += Doubles::count) {
    for (int row = 0; row < patch.area.height; ++row) {
      const double* cells = patch.at(col - halo, patch.area.row + row);
      Row sums{Doubles::load(cells)};
      for (int tap = 0; tap < job.size; ++tap) sums.add_cell(Doubles::load(cells + tap), job.taps, tap);
      rows[row] = sums;
    }
    const int count = std::min(Doubles::count, block.end_col() - col);
    for (int row = 0; row < block.height; ++row) {
      Row sums{Doubles::load(patch.at(col, block.row + row))};
      for (int tap = 0; tap < job.size; ++tap) sums.add_row(rows[row + tap], job.taps, tap);
      const std::size_t first = job.window.offset(col, block.row + row);
      double values[Doubles::count];
      Doubles::store(sums.result(), values);
      if (job.output) store_responses(job, first, values, count);
      if constexpr (requires { sums.variance(); }) {
        if (!job.deviation) continue;
        Doubles::store(sums.variance(), values);
        for (double& value : values) value = std::sqrt(value);
        std::copy_n(values, count, job.deviation + first);
      }
    }
  }
}

void moments_block(const PlaneJob& job, const Window& block) { separable<math::Moments>(job, block); }
void log_block(const PlaneJob& job, const Window& block) { separable<math::Laplacian>(job, block); }

}  // namespace geo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace geo::cpu {

HWY_EXPORT(gradient_block);
HWY_EXPORT(moments_block);
HWY_EXPORT(log_block);

void gradient_block(const PlaneJob& job, const Window& block) { HWY_DYNAMIC_DISPATCH(gradient_block)(job, block); }
void moments_block(const PlaneJob& job, const Window& block) { HWY_DYNAMIC_DISPATCH(moments_block)(job, block); }
void log_block(const PlaneJob& job, const Window& block) { HWY_DYNAMIC_DISPATCH(log_block)(job, block); }

}  // namespace geo::cpu
#endif
