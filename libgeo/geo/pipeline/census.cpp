#include "geo/pipeline/census.hpp"

#include <array>

#include "geo/core/error.hpp"
#include "geo/core/limits.hpp"
#include "geo/core/parallel.hpp"
#include "geo/core/text.hpp"

namespace geo {
namespace {

constexpr double square_metres_per_hectare = 1e4;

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
      cover.hectares += count * pixel_area / square_metres_per_hectare;
    }
  }
}

std::uint64_t Census::pixels() const {
  std::uint64_t total = 0;
  for (const auto& [id, cover] : classes_) total += cover.pixels;
  return total;
}

Census take_census(const Labels& labels, const Budget& budget) {
  Census census;
  scan(scan_of(labels), budget, [&](const Window& window) {
    if (labels.may_touch(window)) census.add(labels.read(window));
    check_class_count(census.classes().size(), labels);
  });
  return census;
}

void check_class_count(std::size_t classes, const Labels& labels) {
  if (classes <= limits::classes) return;
  throw InputError("{} has more values than the limit of {} classes; is it a continuous raster?", labels.info().name,
                   with_commas(limits::classes));
}

}  // namespace geo
