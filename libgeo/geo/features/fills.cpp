#include "geo/features/fills.hpp"

#include <array>
#include <atomic>

#include "geo/core/parallel.hpp"

namespace geo {
namespace {

constexpr std::size_t pixels_at_once = 4096;

/// Clears the `matches` of the pixels whose value is another, and returns whether any is left.
template <class T>
bool keep_matches(const T* __restrict values, std::size_t count, T value, std::uint8_t* __restrict matches) {
  std::uint8_t any = 0;
  for (std::size_t i = 0; i < count; ++i) {
    matches[i] &= values[i] == value ? 1 : 0;
    any |= matches[i];
  }
  return any != 0;
}

bool hide_in_run(Tile& tile, std::size_t first, std::size_t count, double value) {
  std::array<std::uint8_t, pixels_at_once> matches;
  std::uint8_t* valid = &tile.valid[first];
  std::copy_n(valid, count, matches.begin());
  for (const Plane& band : tile.bands) {
    const bool any_left = band.visit([&]<class T>(const T* values) {
      return keep_matches(values + first, count, static_cast<T>(value), matches.data());
    });
    if (!any_left) return false;
  }
  for (std::size_t i = 0; i < count; ++i) valid[i] &= matches[i] ^ 1;
  return true;
}

}  // namespace

bool hide_where_all_bands_are(Tile& tile, double value) {
  const auto can_hold = [&](const Plane& band) { return !is_integer(band.type()) || is_value_of(band.type(), value); };
  if (!std::ranges::all_of(tile.bands, can_hold)) return false;
  std::atomic<bool> found = false;
  parallel_ranges(tile.valid.size(), 1 << 16, [&](std::size_t begin, std::size_t end) {
    for (std::size_t first = begin; first < end; first += pixels_at_once) {
      if (hide_in_run(tile, first, std::min(pixels_at_once, end - first), value)) found = true;
    }
  });
  return found;
}

bool is_zero_a_fill(std::span<const PixelType> types) {
  return std::ranges::count_if(types, [](PixelType type) { return size_of(type) >= 2; }) >= 2;
}

}  // namespace geo
