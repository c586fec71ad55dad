#include "geo/learn/cpu/features.hpp"

#include "geo/core/parallel.hpp"
#include "geo/image/cpu/patch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geo/learn/cpu/features.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace geo::cpu::HWY_NAMESPACE {

using Floats = Lanes<float, GEO_VECTOR_BYTES>;

/// `math::bounded`, up to the end of the last vector.
HWY_INLINE void bound(float* values, int count) {
  const Floats::Vector limit = Floats::Vector{} + math::largest_feature;
  for (int i = 0; i < count; i += Floats::count)
    Floats::store(math::clamped(Floats::load(values + i), -limit, limit), values + i);
}

void apply_rule(math::FeatureRule rule, const Plane& plane, std::size_t first, int count, float* __restrict to) {
  plane.visit([=]<class T>(const T* __restrict stored) {
    if (sizeof(T) <= 2 && rule.gain == 1 && rule.bias == 0) {  // the same without the doubles
      for (int i = 0; i < count; ++i) to[i] = (static_cast<float>(stored[first + i]) - rule.centre) * rule.factor;
      return bound(to, count);
    }
    if (std::is_same_v<T, float> && rule.gain == 1 && rule.bias == 0) {
      for (int i = 0; i < count; ++i) to[i] = static_cast<float>(stored[first + i]) + 0.0F;
      bound(to, count);
      for (int i = 0; i < count; ++i) to[i] = (to[i] - rule.centre) * rule.factor;
      return bound(to, count);
    }
    for (int i = 0; i < count; ++i) to[i] = rule(stored[first + i]);
  });
}

/// The processor fetches ahead by itself for only about so many planes.
constexpr std::size_t streams_fetched_ahead = 16;

HWY_INLINE void prefetch(const Plane& plane, std::size_t first, int count) {
  const std::size_t bytes = size_of(plane.type());
  fetch_ahead(plane.bytes().data() + first * bytes, count * bytes);
}

/// Feature i of the n-th pixel goes to `planes[i × pitch + n]`.
void make_features(const Scaling& scaling, const Tile& tile, std::size_t first, int count, float* planes,
                   std::size_t pitch) {
  const std::size_t rules = scaling.rules.size();
  if (scaling.axes.empty()) {
    for (std::size_t i = 0; i < rules; ++i) {
      if (rules > streams_fetched_ahead && i + 2 < rules) prefetch(tile.bands[scaling.rules[i + 2].band], first, count);
      apply_rule(scaling.rules[i], tile.bands[scaling.rules[i].band], first, count, planes + i * pitch);
    }
    return;
  }
  Buffer<float> values(pitch);
  for (std::size_t i = 0; i < rules; ++i) {
    apply_rule(scaling.rules[i], tile.bands[scaling.rules[i].band], first, count, values.data());
    for (int axis = 0; axis < scaling.features(); ++axis) {
      float* __restrict sums = planes + axis * pitch;
      const float weight = scaling.axes[axis * rules + i];
      if (i == 0) std::fill_n(sums, count, 0);
      for (int n = 0; n < count; ++n) sums[n] += weight * values[n];
      if (i + 1 == rules) bound(sums, count);
    }
  }
}

}  // namespace geo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace geo::cpu {

HWY_EXPORT(make_features);

void Features::copy_planes(std::size_t first, int pixels, float* planes, std::size_t pitch) const {
  if (tile_) return HWY_DYNAMIC_DISPATCH(make_features)(*scaling_, *tile_, first, pixels, planes, pitch);
  for (int n = 0; n < pixels; ++n) {
    for (int i = 0; i < count(); ++i) planes[i * pitch + n] = rows_->row(first + n)[i];
  }
}

void Features::copy_rows(std::size_t first, int pixels, float* rows) const {
  const int features = count();
  Buffer<float> planes(static_cast<std::size_t>(features) * piece_pitch);
  for (int start = 0; start < pixels; start += piece_pixels) {
    const int size = std::min(piece_pixels, pixels - start);
    copy_planes(first + start, size, planes.data(), piece_pitch);
    for (int n = 0; n < size; ++n) {
      for (int i = 0; i < features; ++i) *rows++ = planes[i * piece_pitch + n];
    }
  }
}

Matrix Features::rows() const {
  constexpr std::size_t pixels_per_task = 8192;
  Matrix all(pixels(), count());
  parallel_ranges(all.rows, pixels_per_task, [&](std::size_t begin, std::size_t end) {
    copy_rows(begin, static_cast<int>(end - begin), all.row(begin));
  });
  return all;
}

void Features::for_each_piece(int pieces_per_task, const PieceWork& work) const {
  parallel_ranges(pixels(), pieces_per_task * piece_pixels, [&](std::size_t begin, std::size_t end) {
    std::vector<float> planes(static_cast<std::size_t>(count()) * piece_pitch);
    for (std::size_t first = begin; first < end; first += piece_pixels) {
      const int size = static_cast<int>(std::min<std::size_t>(piece_pixels, end - first));
      if (!std::memchr(valid() + first, 1, size)) continue;
      copy_planes(first, size, planes.data(), piece_pitch);
      work(planes.data(), first, size);
    }
  });
}

}  // namespace geo::cpu
#endif
