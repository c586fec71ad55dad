#include "geo/maps/census.hpp"

#include <utility>

#include "geo/core/error.hpp"
#include "geo/core/limits.hpp"
#include "geo/core/parallel.hpp"
#include "geo/core/text.hpp"

namespace geo {

Cover total_of(const Covers& covers) {
  Cover sum;
  for (const auto& [id, cover] : covers) sum += cover;
  return sum;
}

Cover cover_of(const Covers& covers, ClassId id) { return covers.contains(id) ? covers.at(id) : Cover{}; }

void CoverCounter::add(int row, int begin, int end) {
  areas_.split(row, begin, end, [&](int from, int to, double area) {
    if (area != pixel_area_) flush();
    pixel_area_ = area;
    count(tile_.window.offset(from, row), tile_.window.offset(to, row));
  });
}

void CoverCounter::count(std::size_t first, std::size_t end) {
  const std::uint8_t* valid = tile_.valid.data();
  tile_.bands[0].visit([&]<class T>(const T* ids) {
    if constexpr (std::is_same_v<T, std::uint8_t>) {
      std::uint8_t highest = highest_;
      for (std::size_t i = first; i < end; ++i) highest = std::max<std::uint8_t>(highest, ids[i] * valid[i]);
      highest_ = highest;
      std::size_t i = first;
      for (; i + tables_.size() <= end; i += tables_.size()) {
        for (std::size_t table = 0; table < tables_.size(); ++table) tables_[table][ids[i + table]] += valid[i + table];
      }
      for (; i < end; ++i) tables_[0][ids[i]] += valid[i];
    } else {
      for (std::size_t i = first, next = 0; i < end; i = next) {
        int pixels = valid[i];
        for (next = i + 1; next < end && ids[next] == ids[i]; ++next) pixels += valid[next];
        record(static_cast<ClassId>(ids[i]), pixels);
      }
    }
  });
}

void CoverCounter::record(ClassId id, int pixels) {
  if (pixels > 0) covers_[id] += {static_cast<std::uint64_t>(pixels), pixels * pixel_area_};
}

void CoverCounter::flush() {
  for (int id = 0; id <= highest_; ++id) {
    int pixels = 0;
    for (auto& table : tables_) pixels += std::exchange(table[id], 0);
    record(id, pixels);
  }
  highest_ = 0;
}

void Census::add(const Tile& tile) {
  constexpr int rows_at_once = 32;
  const Window& window = tile.window;
  const Window& region = areas_.region;
  // Pieces keep to the cells of one area, unless those are single rows.
  const Size cell = areas_.cell.height > 1 ? areas_.cell : Size{window.end_col(), rows_at_once};
  const std::vector<Window> pieces =
      cut({window.col - region.col, window.row - region.row, window.width, window.height}, cell);
  std::vector<Covers> found(pieces.size());
  parallel_each(pieces.size(), [&](std::size_t i) {
    CoverCounter counter(tile, areas_, found[i]);
    for (int row = pieces[i].row; row < pieces[i].end_row(); ++row)
      counter.add(region.row + row, region.col + pieces[i].col, region.col + pieces[i].end_col());
    counter.flush();
  });
  for (const Covers& covers : found) {
    for (const auto& [id, cover] : covers) classes_[id] += cover;
  }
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

void check_class_count(std::size_t classes, const Labels& labels) {
  if (classes <= limits::classes) return;
  throw InputError("{} has more values than the limit of {} classes; is it a continuous raster?", labels.info().name,
                   with_commas(limits::classes));
}

}  // namespace geo
