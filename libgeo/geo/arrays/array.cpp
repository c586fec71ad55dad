#include "geo/arrays/array.hpp"

#include <cmath>

#include "geo/core/error.hpp"
#include "geo/core/limits.hpp"
#include "geo/core/parallel.hpp"
#include "geo/features/fills.hpp"

namespace geo::arrays {
namespace {

/// Tiles are cut on this lattice. An array has no blocks, but squares keep the halos of filters small.
constexpr Size block{256, 256};

/// So many values of all bands stay in the cache while one band after another is taken out of them.
constexpr std::size_t values_per_run = 16384;
constexpr std::size_t runs_per_task = 16;

/// Calls `body(col, row, pixel, count)` on all threads, for runs of pixels that each lie within a row of `window`.
template <class Body>
void for_each_stretch(const Window& window, std::size_t bands, const Body& body) {
  const std::size_t longest = std::max<std::size_t>(values_per_run / bands, 64);
  parallel_ranges(window.pixels(), longest * runs_per_task, [&](std::size_t pixel, std::size_t end) {
    while (pixel < end) {
      const int col = static_cast<int>(pixel % window.width);
      const int count = static_cast<int>(std::min({longest, end - pixel, std::size_t(window.width - col)}));
      body(window.col + col, window.row + static_cast<int>(pixel / window.width), pixel, count);
      pixel += count;
    }
  });
}

/// Calls `body` with zeros of the type that the plane stores, and of the type that a tile holds it in.
template <class Body>
void with_types(const PlaneView& plane, const Body& body) {
  if (plane.is_int64) return body(std::int64_t{}, double{});
  with_type(plane.type, [&](auto zero) { body(zero, zero); });
}

template <class Stored, class Held>
void load(const std::byte* from, std::ptrdiff_t stride, Held* to, int count) {
  for (int i = 0; i < count; ++i) {
    Stored value;
    std::memcpy(&value, from + i * stride, sizeof value);
    to[i] = static_cast<Held>(value);
  }
}

template <class T>
void mark_invalid(const T* values, std::optional<double> nodata, std::uint8_t* valid, int count) {
  if constexpr (std::is_floating_point_v<T>) {
    const auto fill = static_cast<T>(nodata.value_or(NAN));
    for (int i = 0; i < count; ++i) valid[i] &= (std::abs(values[i]) < limits::float_fill) & (values[i] != fill);
  } else if (nodata) {
    for (int i = 0; i < count; ++i) valid[i] &= values[i] != *nodata;
  }
}

}  // namespace

ArraySource::ArraySource(const Array& array, std::vector<Band> bands)
    : array_(array), info_{array.name, {array.size.width, array.size.height}, std::move(bands), block} {
  for (std::size_t band = 0; band < info_.bands.size(); ++band) info_.bands[band].type = array.bands.at(band).type;
}

Tile ArraySource::read(const Window& window) const {
  Tile tile(window, types_of(info_.bands));
  for_each_stretch(window, tile.bands.size(), [&](int col, int row, std::size_t pixel, int count) {
    std::uint8_t* valid = &tile.valid[pixel];
    std::fill_n(valid, count, 1);
    for (int i = 0; array_.mask && i < count; ++i) valid[i] = *array_.mask->at(col + i, row) == std::byte{0};
    for (std::size_t band = 0; band < tile.bands.size(); ++band) {
      const PlaneView& from = array_.bands[band];
      with_types(from, [&]<class Stored, class Held>(Stored, Held) {
        Held* to = tile.bands[band].as<Held>() + pixel;
        load<Stored>(from.at(col, row), from.col_stride, to, count);
        mark_invalid(to, array_.nodata, valid, count);
      });
    }
    if (const auto* gap = std::find(valid, valid + count, 0); array_.is_table && gap != valid + count) {
      throw InputError("{} has NaN, infinity or a masked value in row {}; leave such rows out, or fill them",
                       array_.name, col + (gap - valid));
    }
  });
  if (array_.has_zero_fill && is_zero_a_fill(types_of(info_.bands))) hide_where_all_bands_are(tile, 0);
  return tile;
}

void write_tile(const Tile& tile, std::size_t first_band, std::span<const PlaneView> planes, double nodata) {
  for_each_stretch(tile.window, planes.size(), [&](int col, int row, std::size_t pixel, int count) {
    const std::uint8_t* valid = &tile.valid[pixel];
    for (std::size_t band = first_band; const PlaneView& plane : planes) {
      tile.bands.at(band++).visit([&](const auto* values) {
        with_types(plane, [&]<class Stored, class Held>(Stored, Held) {
          const auto fill = static_cast<Stored>(nodata);
          const std::ptrdiff_t stride = plane.col_stride;
          std::byte* to = plane.at(col, row);
          for (const auto* from = values + pixel; const std::uint8_t is_valid : std::span(valid, count)) {
            const Stored value = is_valid ? static_cast<Stored>(*from) : fill;
            std::memcpy(to, &value, sizeof value);
            ++from;
            to += stride;
          }
        });
      });
    }
  });
}

}  // namespace geo::arrays
