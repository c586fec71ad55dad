#include "geo/math/median.hpp"

#include <bit>

#include "geo/core/radix_sort.hpp"
#include "geo/image/cpu/kernels.hpp"
#include "geo/image/cpu/patch.hpp"
#include "geo/math/selection.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geo/image/cpu/median.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace geo::cpu::HWY_NAMESPACE {

using math::windows_per_network;

/// The medians of four rows of `width` pixels. `cells` is the top left corner of the first one's window.
template <int Side, class Key>
HWY_NOINLINE void network_rows(const Key* cells, std::size_t pitch, int width, Key* medians,
                               std::size_t medians_pitch) {
  using L = Lanes<Key, GEO_VECTOR_BYTES>;
  for (int col = 0; col < width; col += L::count) {
    math::Sorted<typename L::Vector, Side> rows[Side + windows_per_network - 1];
    GEO_UNROLL
    for (int row = 0; row < Side + windows_per_network - 1; ++row) {
      GEO_UNROLL
      for (int i = 0; i < Side; ++i) rows[row].at[i] = L::load(cells + row * pitch + col + i);
      rows[row] = math::sort<Side>(rows[row].at);
    }
    typename L::Vector found[windows_per_network];
    math::select_medians(rows, found);
    GEO_UNROLL
    for (int row = 0; row < windows_per_network; ++row) L::store(found[row], medians + row * medians_pitch + col);
  }
}

template <class Key>
auto network_for(int size) {
  return size == 3 ? network_rows<3, Key> : size == 5 ? network_rows<5, Key> : network_rows<7, Key>;
}

template <class T>
void through_patch(const PlaneJob& job, const Window& block) {
  if (block.empty()) return;
  using Key = decltype(math::to_key(T{}));
  const int width = widened(block, GEO_VECTOR_BYTES / sizeof(Key)).width;
  const int halo = job.size / 2;
  const auto network = network_for<Key>(job.size);
  PlaneView unmasked = job.input;
  unmasked.valid = nullptr;
  Patch<Key> patch(Window{block.col, block.row, width, round_up(block.height, windows_per_network)}.grown(halo));
  patch.template fill<T>(unmasked, [](T value, bool) { return math::to_key(value); });
  Scratch<Key> medians(static_cast<std::size_t>(width) * windows_per_network);
  for (int row = 0; row < block.height; ++row) {
    if (row % windows_per_network == 0)
      network(patch.at(block.col - halo, block.row + row - halo), patch.area.width, width, medians.data(), width);
    const Key* __restrict from = medians.data() + row % windows_per_network * width;
    T* __restrict to = static_cast<T*>(job.output) + job.window.offset(block.col, block.row + row);
    for (int i = 0, count = block.width; i < count; ++i) to[i] = math::from_key<T>(from[i]);
  }
}

/// Takes no notice of invalid cells. Unsigned pixels are their own keys, and need no copy away from the tile's edges.
template <class T>
void by_network(const PlaneJob& job, const Window& block) {
  if constexpr (std::is_unsigned_v<T>) {
    constexpr int lanes = GEO_VECTOR_BYTES / sizeof(T);
    const int halo = job.size / 2;
    const Window& tile = job.input.window;
    Window inner = intersection(block, tile.grown(-halo));
    inner = {inner.col, inner.row, inner.width / lanes * lanes,
             inner.height / windows_per_network * windows_per_network};
    if (inner.empty()) return through_patch<T>(job, block);
    for (int row = inner.row; row < inner.end_row(); row += windows_per_network) {
      network_for<T>(job.size)(job.input.as<T>() + tile.offset(inner.col - halo, row - halo), tile.width, inner.width,
                               static_cast<T*>(job.output) + job.window.offset(inner.col, row), job.window.width);
    }
    through_patch<T>(job, {block.col, block.row, block.width, inner.row - block.row});
    through_patch<T>(job, {block.col, inner.end_row(), block.width, block.end_row() - inner.end_row()});
    through_patch<T>(job, {block.col, inner.row, inner.col - block.col, inner.height});
    through_patch<T>(job, {inner.end_col(), inner.row, block.end_col() - inner.end_col(), inner.height});
  } else {
    through_patch<T>(job, block);
  }
}

/// Does again, one by one, the valid pixels whose windows have an invalid cell.
template <class T>
void mend_near_nodata(const PlaneJob& job, const Window& block) {
  const PlaneView& plane = job.input;
  const int halo = job.size / 2;
  const Window area = intersection(block.grown(halo), plane.window);
  Scratch<std::uint8_t> columns(area.width);
  std::uint8_t* __restrict whole = columns.data();
  for (int row = block.row; row < block.end_row(); ++row) {
    std::fill_n(whole, area.width, 1);
    for (int y = row - halo; y <= row + halo; ++y) {
      const std::uint8_t* __restrict valid = plane.valid + plane.row_start(y) + plane.column(area.col);
      for (int i = 0; i < area.width; ++i) whole[i] &= valid[i];
    }
    int col = block.col;
    for (const std::uint8_t* gap = whole;
         (gap = static_cast<const std::uint8_t*>(std::memchr(gap, 0, whole + area.width - gap))); ++gap) {
      const int middle = area.col + static_cast<int>(gap - whole);
      for (col = std::max(col, middle - halo); col <= std::min(middle + halo, block.end_col() - 1); ++col) {
        if (!plane.valid[plane.window.offset(col, row)]) continue;
        decltype(math::to_key(T{})) keys[49];
        int count = 0;
        for (int cell = 0; cell < job.size * job.size; ++cell) {
          const std::size_t at =
              plane.row_start(row - halo + cell / job.size) + plane.column(col - halo + cell % job.size);
          keys[count] = math::to_key(plane.as<T>()[at]);
          count += plane.valid[at];
        }
        std::nth_element(keys, keys + (count - 1) / 2, keys + count);
        static_cast<T*>(job.output)[job.window.offset(col, row)] = math::from_key<T>(keys[(count - 1) / 2]);
      }
    }
  }
}

/// The places of the patch's valid cells, in rising order of value.
std::vector<std::uint16_t> sorted_places(const Patch<double>& patch, bool uses_all_digits) {
  std::vector<std::uint64_t> entries;
  entries.reserve(patch.cells.size());
  const auto value_at = [&](std::uint64_t place) {
    return patch.cells[(place >> 8 & 255) * patch.area.width + (place & 255)];
  };
  for (int row = 0; row < patch.area.height; ++row) {
    for (int place = row << 8; place < (row << 8) + patch.area.width; ++place) {
      // A pixel of up to 32 bits leaves the last 16 bits of a double free.
      const auto bits = std::bit_cast<std::uint64_t>(value_at(place));
      if (!std::isnan(value_at(place)))
        entries.push_back((bits ^ ((0 - (bits >> 63)) | 1ULL << 63)) >> 16 << 16 | place);
    }
  }
  if (uses_all_digits) {
    std::ranges::sort(entries, {}, value_at);
  } else {
    Scratch<std::uint64_t> scratch(entries.size());
    radix_sort(entries, scratch, 16);
  }
  return {entries.begin(), entries.end()};
}

void by_ranks(const PlaneJob& job, const Window& block) {
  Patch<double> patch(block.grown(job.size / 2));
  patch.fill_values(job.input, NAN);
  const int width = patch.area.width;
  const std::vector<std::uint16_t> places = sorted_places(patch, job.input.type == PixelType::float64);
  std::vector<std::uint16_t> ranks(patch.cells.size(), math::RankedBlock::no_rank);
  for (std::size_t rank = 0; rank < places.size(); ++rank)
    ranks[(places[rank] >> 8) * width + (places[rank] & 255)] = rank;
  const math::RankedBlock ranked{job.size, width, ranks.data(), places.data()};
  double medians[256] = {};
  for (int col = 0, pivot = 0; col < block.width; ++col) {
    ranked.walk(col, 0, block.height, pivot, [&](int row, int cell) { medians[row] = patch.cells[cell] + 0.0; });
    with_type(job.input.type, [&]<class T>(T) {
      for (int row = 0; row < block.height; ++row)
        static_cast<T*>(job.output)[job.window.offset(block.col + col, block.row + row)] = static_cast<T>(medians[row]);
    });
  }
}

void median_block(const PlaneJob& job, const Window& block) {
  with_type(job.input.type, [&]<class T>(T) {
    if constexpr (!std::is_same_v<T, double>) {
      if (job.size >= 3 && job.size <= 7) {
        by_network<T>(job, block);
        if (job.input.valid) mend_near_nodata<T>(job, block);
        return;
      }
    }
    const int side = job.size < 16 ? 16 : math::RankedBlock::side_for(job.size);
    for (const Window& part : cut(block, {side, side})) by_ranks(job, part);
  });
}

}  // namespace geo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace geo::cpu {

HWY_EXPORT(median_block);
void median_block(const PlaneJob& job, const Window& block) { HWY_DYNAMIC_DISPATCH(median_block)(job, block); }

}  // namespace geo::cpu
#endif
