#include "geo/image/cpu/kernels.hpp"
#include "geo/image/cpu/patch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geo/image/cpu/majority.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace geo::cpu::HWY_NAMESPACE {

/// No class has this id.
constexpr std::int32_t absent = std::numeric_limits<std::int32_t>::min();

Patch<std::int32_t> classes_around(const PlaneView& map, const Window& area) {
  Patch<std::int32_t> patch(area);
  patch.fill_values(map, absent);
  if (intersection(area, map.window) == area) return patch;
  for (int row = area.row; row < area.end_row(); ++row) {
    for (int col = area.col; col < area.end_col(); ++col) {
      if (!map.holds(col, row)) patch.cells[area.offset(col, row)] = absent;
    }
  }
  return patch;
}

/// The largest id of the patch up to `limit`.
std::int32_t next_class(const Patch<std::int32_t>& patch, std::int32_t limit) {
  std::int32_t next = absent;
  for (const std::int32_t id : patch.cells) next = math::greater(next, id <= limit ? id : absent);
  return next;
}

/// Class by class: running counts down each column give a window's votes in as many steps as it has columns.
void majority_block(const PlaneJob& job, const Window& block) {
  const int halo = job.size / 2;
  const int width = block.width;
  const Patch<std::int32_t> patch = classes_around(job.input, block.grown(halo));
  const int pitch = patch.area.width;
  std::vector<int> reaches(job.size);
  for (int step = 0; step < job.size; ++step) reaches[step] = job.reach(step - halo);
  std::vector<std::uint16_t> above(patch.cells.size() + pitch);
  std::vector<std::uint16_t> row_votes(width);
  std::vector<std::uint16_t> most(block.pixels());
  std::vector<std::int32_t> winners(block.pixels());
  for (std::int32_t id = next_class(patch, ~absent); id != absent; id = next_class(patch, id - 1)) {
    for (std::size_t i = 0; i < patch.cells.size(); ++i) above[i + pitch] = above[i] + (patch.cells[i] == id ? 1 : 0);
    for (int row = 0; row < block.height; ++row) {
      std::uint16_t* __restrict votes = row_votes.data();
      std::fill_n(votes, width, 0);
      for (int step = 0; step < job.size; ++step) {
        const std::uint16_t* top = &above[(row + halo - reaches[step]) * pitch + step];
        const std::uint16_t* bottom = &above[(row + halo + reaches[step] + 1) * pitch + step];
        for (int i = 0; i < width; ++i) votes[i] += bottom[i] - top[i];
      }
      const std::int32_t* __restrict own = patch.at(block.col, block.row + row);
      std::uint16_t* __restrict best = &most[row * width];
      std::int32_t* __restrict winner = &winners[row * width];
      for (int i = 0; i < width; ++i) {
        const std::int32_t tied = own[i];
        const std::int32_t held = winner[i];
        winner[i] = votes[i] > best[i] ? id : votes[i] == best[i] ? tied : held;
        best[i] = math::greater(best[i], votes[i]);
      }
    }
  }
  with_type(job.input.type, [&]<class T>(T) {
    for (int row = 0; row < block.height; ++row)
      std::copy_n(&winners[row * width], width,
                  static_cast<T*>(job.output) + job.window.offset(block.col, block.row + row));
  });
}

}  // namespace geo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace geo::cpu {

HWY_EXPORT(majority_block);
void majority_block(const PlaneJob& job, const Window& block) { HWY_DYNAMIC_DISPATCH(majority_block)(job, block); }

}  // namespace geo::cpu
#endif
