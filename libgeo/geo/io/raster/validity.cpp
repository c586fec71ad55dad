#include "geo/io/raster/validity.hpp"

#include <atomic>
#include <cmath>
#include <limits>

#include "geo/core/limits.hpp"
#include "geo/core/parallel.hpp"

namespace geo::io {
namespace {

template <class T, class Test>
void hide_where(const ValueBlock& block, const T* values, Test test) {
  const Size size = block.size;
  for (int row = 0; row < size.height; ++row) {
    const T* __restrict from = values + block.offset + row * block.pitch;
    std::uint8_t* __restrict to = block.valid + block.offset + row * block.pitch;
    for (int col = 0; col < size.width; ++col) to[col] &= test(from[col]) ? 0 : 1;
  }
}

/// Nearly all rows have none, so each is first tested as a whole, which vectorises.
template <class T, class Test>
bool any_in(const T* values, std::size_t count, Test test) {
  std::uint8_t found = 0;
  for (std::size_t i = 0; i < count; ++i) found |= test(values[i]) ? 1 : 0;
  return found != 0;
}

template <class T>
bool is_fill(T value) {
  using Limits = std::numeric_limits<T>;
  if constexpr (std::is_floating_point_v<T>) {
    return !(std::abs(value) < limits::float_fill);
  } else {
    return (sizeof(T) > 1 && std::is_signed_v<T> && value == Limits::min()) ||
           (sizeof(T) > 2 && value == Limits::max());
  }
}

}  // namespace

void hide_nodata(const ValueBlock& block, double nodata) {
  block.plane.visit([&]<class T>(const T* values) {
    if constexpr (std::is_floating_point_v<T>) {
      // GDAL allows two steps of a 32-bit float, since files give the value as rounded text.
      constexpr T tolerance = 2 * std::numeric_limits<float>::epsilon();
      const T bad =
          static_cast<T>(std::clamp<double>(nodata, std::numeric_limits<T>::lowest(), std::numeric_limits<T>::max()));
      if (std::isfinite(nodata))
        hide_where(block, values,
                   [=](T value) { return value == bad || std::abs(value - bad) < tolerance * std::abs(value + bad); });
    } else if (is_value_of(block.plane.type(), nodata)) {
      hide_where(block, values, [bad = static_cast<T>(nodata)](T value) { return value == bad; });
    }
  });
}

std::optional<double> find_fill(const ValueBlock& block, bool hide) {
  std::optional<double> found;
  block.plane.visit([&]<class T>(const T* values) {
    for (int row = 0; row < block.size.height; ++row) {
      const std::size_t first = block.offset + row * block.pitch;
      if (!any_in(values + first, block.size.width, [](T value) { return is_fill(value); })) continue;
      for (std::size_t i = first; i < first + block.size.width; ++i) {
        if (!block.valid[i] || !is_fill(values[i])) continue;
        if (std::isfinite(values[i])) found = values[i];
        if (hide || !std::isfinite(values[i])) block.valid[i] = 0;
      }
    }
  });
  return found;
}

bool may_have_fill(PixelType type) {
  return with_type(type, []<class T>(T) {
    return is_fill(std::numeric_limits<T>::lowest()) || is_fill(std::numeric_limits<T>::max());
  });
}

std::optional<double> top_of_16_bits(PixelType type) {
  return size_of(type) == 2 ? std::optional(largest_of(type)) : std::nullopt;
}

}  // namespace geo::io
