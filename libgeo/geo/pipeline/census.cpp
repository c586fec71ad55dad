#include "geo/pipeline/census.hpp"

#include <array>

#include "geo/core/parallel.hpp"

namespace geo {
namespace {

using RowCounts = std::vector<std::pair<ClassId, int>>;

RowCounts count_row(const std::uint8_t* ids, const std::uint8_t* valid, int width) {
  // Neighbours are often of one class; separate tables keep their increments from waiting on each other.
  std::array<std::array<int, 256>, 4> tables{};
  for (int i = 0; i < width; ++i) tables[i % 4][ids[i]] += valid[i];
  RowCounts counts;
  for (int id = 0; id < 256; ++id) {
    const int count = tables[0][id] + tables[1][id] + tables[2][id] + tables[3][id];
    if (count > 0) counts.emplace_back(id, count);
  }
  return counts;
}

template <class T>
RowCounts count_row(const T* ids, const std::uint8_t* valid, int width) {
  std::map<ClassId, int> counts;
  for (int i = 0, end = 0; i < width; i = end) {
    int count = valid[i];
    for (end = i + 1; end < width && ids[end] == ids[i]; ++end) count += valid[end];
    if (count > 0) counts[static_cast<ClassId>(ids[i])] += count;
  }
  return {counts.begin(), counts.end()};
}

}  // namespace

void Census::add(const Tile& tile) {
  const int width = tile.window.width;
  std::vector<RowCounts> rows(tile.window.height);
  parallel_ranges(rows.size(), 32, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      rows[row] = tile.bands[0].visit(
          [&](const auto* ids) { return count_row(ids + row * width, tile.valid.data() + row * width, width); });
    }
  });
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const double pixel_area = knows_areas() ? areas_[tile.window.row + row] : 0;
    for (const auto& [id, count] : rows[row]) {
      Cover& cover = classes_[id];
      cover.pixels += count;
      cover.hectares += count * pixel_area / 1e4;
    }
  }
}

std::uint64_t Census::pixels() const {
  std::uint64_t total = 0;
  for (const auto& [id, cover] : classes_) total += cover.pixels;
  return total;
}

}  // namespace geo
