#include "geo/pipeline/census.hpp"

#include <array>
#include <set>

#include "geo/core/error.hpp"
#include "geo/core/limits.hpp"
#include "geo/core/parallel.hpp"
#include "geo/core/text.hpp"

namespace geo {
namespace {

constexpr double square_metres_per_hectare = 1e4;

using Counts = std::vector<std::pair<ClassId, int>>;

/// Of a `piece` of the tile.
Counts count_classes(const std::uint8_t* ids, const Tile& tile, const Window& piece) {
  // Neighbours are often of one class; separate tables keep their increments from waiting on each other.
  std::array<std::array<int, 256>, 4> tables{};
  for (int row = piece.row; row < piece.end_row(); ++row) {
    const std::size_t first = tile.window.offset(piece.col, row);
    const std::uint8_t* valid = tile.valid.data();
    for (std::size_t i = first, end = first + piece.width; i < end; ++i) tables[i % 4][ids[i]] += valid[i];
  }
  Counts counts;
  for (int id = 0; id < 256; ++id) {
    const int count = tables[0][id] + tables[1][id] + tables[2][id] + tables[3][id];
    if (count > 0) counts.emplace_back(id, count);
  }
  return counts;
}

template <class T>
Counts count_classes(const T* ids, const Tile& tile, const Window& piece) {
  std::map<ClassId, int> counts;
  for (int row = piece.row; row < piece.end_row(); ++row) {
    const std::size_t last = tile.window.offset(piece.end_col(), row);
    for (std::size_t i = last - piece.width, end = 0; i < last; i = end) {
      int count = tile.valid[i];
      for (end = i + 1; end < last && ids[end] == ids[i]; ++end) count += tile.valid[end];
      if (count > 0) counts[static_cast<ClassId>(ids[i])] += count;
    }
  }
  return {counts.begin(), counts.end()};
}

}  // namespace

double PixelAreas::hectares(int row, int begin, int end) const {
  double sum = 0;
  for (int next = 0; known() && begin < end; begin = next) {
    next = std::min(end, region.col + round_up(begin - region.col + 1, cell.width));
    sum += (next - begin) * at(begin, row);
  }
  return sum / square_metres_per_hectare;
}

void Census::add(const Tile& tile) {
  const Window& window = tile.window;
  const Window& region = areas_.region;
  // Within a piece, all pixels have one area.
  std::vector<Window> pieces = cut({window.col - region.col, window.row - region.row, window.width, window.height},
                                   knows_areas() ? areas_.cell : Size{window.end_col(), 1});
  for (Window& piece : pieces) piece = {piece.col + region.col, piece.row + region.row, piece.width, piece.height};
  std::vector<Counts> counts(pieces.size());
  parallel_ranges(pieces.size(), 32, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
      counts[i] = tile.bands[0].visit([&](const auto* ids) { return count_classes(ids, tile, pieces[i]); });
  });
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const double pixel_area = knows_areas() ? areas_.at(pieces[i].col, pieces[i].row) : 0;
    for (const auto& [id, count] : counts[i]) {
      Cover& cover = classes_[id];
      cover.pixels += count;
      cover.hectares += count * pixel_area / square_metres_per_hectare;
    }
  }
}

Census::Cover Census::total() const {
  Cover sum;
  for (const auto& [id, cover] : classes_) sum = {sum.pixels + cover.pixels, sum.hectares + cover.hectares};
  return sum;
}

Census take_census(const Labels& labels, const Budget& budget, PixelAreas areas) {
  Census census(std::move(areas));
  scan(scan_of(labels), budget, [&](const Window& window) {
    if (labels.may_touch(window)) census.add(labels.read(window));
    check_class_count(census.classes().size(), labels);
  });
  return census;
}

Legend classes_in(const Census& census, const Labels& labels) {
  Legend classes;
  for (const auto& [id, cover] : census.classes()) classes.set(labels.legend().get(id));
  return classes;
}

Legend with_named(Legend seen, const Legend& legend) {
  std::set<std::string> names;
  for (const LandClass& land_class : seen) names.insert(casefold(land_class.name));
  for (const LandClass& land_class : legend) {
    if (!land_class.name.empty() && !names.contains(casefold(land_class.name))) seen.set(land_class);
  }
  return seen;
}

void check_class_count(std::size_t classes, const Labels& labels) {
  if (classes <= limits::classes) return;
  throw InputError("{} has more values than the limit of {} classes; is it a continuous raster?", labels.info().name,
                   with_commas(limits::classes));
}

}  // namespace geo
