#include "geo/io/raster/mask.hpp"

#include "geo/core/parallel.hpp"

namespace geo::io {
namespace {

constexpr std::size_t grain = 1 << 16;

/// Makes each of `values` the greatest of the `count` that start there and lie `step` apart, in about log2(count)
/// passes. The last `(count - 1) * step` are left incomplete.
template <class T>
void running_maximum(Buffer<T>& values, std::size_t count, std::size_t step) {
  Buffer<T> next(values.size());
  for (std::size_t covered = 1; covered < count; covered += std::min(covered, count - covered)) {
    const std::size_t ahead = std::min(covered, count - covered) * step;
    parallel_ranges(values.size() - ahead, grain, [&](std::size_t begin, std::size_t end) {
      std::transform(values.data() + begin, values.data() + end, values.data() + begin + ahead, next.data() + begin,
                     [](T a, T b) { return std::max(a, b); });
    });
    std::copy(values.end() - ahead, values.end(), next.end() - ahead);
    values.swap(next);
  }
}

}  // namespace

std::size_t Mask::pixel_bytes() const {
  return code_bytes() + 2 + (is_cloud_mask_ ? 2 * sizeof(Sky) : 0) + (buffer_ > 0 ? 3 : 0);
}

std::size_t Mask::decoder_bytes() const {
  return reader_bytes() + (scene_.grown(buffer_).pixels() - scene_.pixels()) * pixel_bytes();
}

Buffer<Mask::Effect> Mask::buffered_effects(const Window& window) const {
  const Window around = window.grown(buffer_);
  Tile all(intersection(around, scene_.grown(margin_)), {});
  std::ranges::fill(all.valid, 1);
  const Buffer<Effect> own = effects(all);

  Buffer<Effect> grown(around.pixels(), kept);
  copy_pixels(own.data(), all.window, grown.data(), around);
  running_maximum(grown, 2 * buffer_ + 1, 1);
  running_maximum(grown, 2 * buffer_ + 1, around.width);

  Buffer<Effect> result(window.pixels());
  parallel_each(window.height, [&](std::size_t row) {
    const Effect* before = &own[all.window.offset(window.col, window.row + static_cast<int>(row))];
    std::transform(before, before + window.width, &grown[row * around.width], &result[row * window.width],
                   [](Effect plain, Effect buffered) { return plain == fill ? fill : buffered; });
  });
  return result;
}

void Mask::apply(Tile& tile) const {
  const Buffer<Effect> all = buffer_ > 0 ? buffered_effects(tile.window) : effects(tile);
  if (is_cloud_mask_ && tile.sky.empty()) tile.sky.assign(all.size(), Sky::unknown);
  parallel_ranges(all.size(), grain, [&](std::size_t begin, std::size_t end) {
    const Effect* __restrict effect = all.data();
    std::uint8_t* __restrict valid = tile.valid.data();
    if (Sky* __restrict sky = tile.sky.data(); is_cloud_mask_) {
      for (std::size_t i = begin; i < end; ++i) {
        const Sky own = effect[i] == kept ? Sky::clear : effect[i] == hidden ? Sky::cloud : Sky::unknown;
        sky[i] = valid[i] ? own : sky[i];
      }
    }
    for (std::size_t i = begin; i < end; ++i) valid[i] &= effect[i] == kept ? 1 : 0;
  });
}

}  // namespace geo::io
