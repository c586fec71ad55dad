#include "geo/maps/history/history.hpp"

#include "geo/core/parallel.hpp"

namespace geo {
namespace {

/// Of the pixels [begin, end) of the tile, each of which has this area.
template <class Id>
void count_changes(const Tile& tile, std::size_t begin, std::size_t end, double hectares, HistoryChanges& changes) {
  const std::size_t seasons = tile.bands.size() - 1;
  const auto* year_of_change = tile.bands.back().as<std::uint16_t>();
  const Cover one_pixel{1, hectares};
  for (std::size_t pixel = begin; pixel < end; ++pixel) {
    if (!tile.valid[pixel] || year_of_change[pixel] == 0) continue;
    int count = 0;
    for (std::size_t season = 1; season < seasons; ++season) {
      const auto before = static_cast<ClassId>(tile.bands[season - 1].as<Id>()[pixel]);
      const auto after = static_cast<ClassId>(tile.bands[season].as<Id>()[pixel]);
      if (before == after) continue;
      changes.transitions[{before, after}] += one_pixel;
      ++count;
    }
    changes.changed += one_pixel;
    if (count > 1) changes.changed_twice += one_pixel;
  }
}

}  // namespace

void HistoryChanges::add(const Tile& tile, const PixelAreas& areas) {
  const Window& window = tile.window;
  std::vector<HistoryChanges> rows(window.height);
  parallel_ranges(rows.size(), 16, [&](std::size_t first, std::size_t last) {
    for (std::size_t down = first; down < last; ++down) {
      const int row = window.row + static_cast<int>(down);
      areas.split(row, window.col, window.end_col(), [&](int begin, int end, double hectares) {
        tile.bands[0].visit([&]<class Id>(const Id* /*ids*/) {
          count_changes<Id>(tile, window.offset(begin, row), window.offset(end, row), hectares, rows[down]);
        });
      });
    }
  });
  for (const HistoryChanges& row : rows) {
    for (const auto& [pair, cover] : row.transitions) transitions[pair] += cover;
    changed += row.changed;
    changed_twice += row.changed_twice;
  }
}

}  // namespace geo
