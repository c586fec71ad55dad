#include "geo/core/parallel.hpp"
#include "geo/image/cpu/kernels.hpp"
#include "geo/image/cpu/patch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geo/image/cpu/zoom.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace geo::cpu::HWY_NAMESPACE {

template <class T>
HWY_NOINLINE void store_row(const ZoomJob& job, const double* __restrict values, const std::vector<math::Taps>& columns,
                            const math::Taps& y, std::size_t first) {
  T* __restrict to = static_cast<T*>(job.output) + first;
  const int count = static_cast<int>(columns.size());
  const double nodata = job.nodata;
  int clashes = 0;
  for (int i = 0; i < count; ++i) {
    to[i] = math::to_pixel<T>(values[i]);
    clashes += to[i] == nodata ? 1 : 0;
  }
  for (int i = 0; clashes > 0 && i < count; ++i) {
    if (to[i] == nodata) to[i] = job.off_nodata<T>(columns[i].nearest, y.nearest);
  }
}

/// `valid` is the output's mask, if the input has one.
void zoom_block(const ZoomJob& job, const Window& block, std::uint8_t* valid) {
  const int width = block.width;
  std::vector<math::Taps> columns(width);
  for (int i = 0; i < width; ++i) columns[i] = job.across.taps(block.col + i);
  const int left = columns[0].first;
  const int top = job.down.taps(block.row).first;
  Patch<double> patch({left, top, columns.back().first + 4 - left, job.down.taps(block.end_row() - 1).first + 4 - top});
  patch.fill_values(job.input, NAN);

  Scratch<double> stretched(static_cast<std::size_t>(width) * patch.area.height);
  for (int row = 0; row < patch.area.height; ++row) {
    for (int i = 0; i < width; ++i) {
      const double* cells = patch.at(columns[i].first, top + row);
      stretched[row * width + i] = columns[i].blend(cells[0], cells[1], cells[2], cells[3]);
    }
  }
  Scratch<double> blended(width);
  for (int row = block.row; row < block.end_row(); ++row) {
    const math::Taps y = job.down.taps(row);
    const double* __restrict from = &stretched[(y.first - top) * width];
    double* __restrict values = blended.data();
    for (int i = 0; i < width; ++i)
      values[i] = y.blend(from[i], from[width + i], from[2 * width + i], from[3 * width + i]);
    const std::size_t first = job.window.offset(block.col, row);
    for (int i = 0; valid && i < width; ++i) {
      valid[first + i] = job.input.valid[job.input.window.offset(columns[i].nearest, y.nearest)];
      if (std::isnan(values[i]) && valid[first + i]) values[i] = job.beside_nodata(columns[i], y);
    }
    with_type(job.input.type, [&]<class T>(T) { store_row<T>(job, values, columns, y, first); });
  }
}

}  // namespace geo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace geo::cpu {
namespace {

HWY_EXPORT(zoom_block);

class ZoomKernel final : public Kernel {
 public:
  explicit ZoomKernel(Zoom job) : job_(std::move(job)) {}

  TileNeeds needs() const override {
    return {.best_pixels = std::size_t{1} << 22, .bytes_per_pixel = pixel_bytes(job_.bands) + job_.bands.size()};
  }
  Window input_window(const Window& output) const override { return job_.input_window(output); }

  Tile run(const Tile& input, const Window& output) const override {
    Tile result;
    result.window = output;
    for (std::size_t band = 0; band < input.bands.size(); ++band) {
      Plane& plane = result.bands.emplace_back(input.bands[band].type(), output.pixels());
      if (input.mask_of(band)) plane.valid.resize(output.pixels());
    }
    const std::vector<Window> blocks = cut(output, {512, 64});
    parallel_each(input.bands.size() * blocks.size(), [&](std::size_t task) {
      const std::size_t band = task / blocks.size();
      Plane& plane = result.bands[band];
      const auto zoom = HWY_DYNAMIC_DISPATCH(zoom_block);
      zoom(job_.job(band, view_of(input, band), output, plane.bytes().data()), blocks[task % blocks.size()],
           plane.valid.empty() ? nullptr : plane.valid.data());
    });
    return result;
  }

 private:
  Zoom job_;
};

}  // namespace

std::unique_ptr<Kernel> make_kernel(const Zoom& job) { return std::make_unique<ZoomKernel>(job); }

}  // namespace geo::cpu
#endif
