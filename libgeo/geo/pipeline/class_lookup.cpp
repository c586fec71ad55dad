#include "geo/pipeline/class_lookup.hpp"

#include "geo/core/parallel.hpp"

namespace geo {
namespace {

constexpr std::int64_t longest_table = 1 << 20;
constexpr std::size_t batch = 2048;

}  // namespace

ClassIndex::ClassIndex(const Legend& legend) : legend_(legend) {
  const std::int64_t length = std::int64_t{legend[legend.size() - 1].id} - legend[0].id + 1;
  if (length > longest_table) return;
  table_.resize(length);
  for (std::size_t place = 0; place < legend.size(); ++place)
    table_[legend[place].id - legend[0].id] = static_cast<std::uint16_t>(place);
}

void ClassIndex::find(const Plane& ids, std::size_t first, std::span<std::uint32_t> places) const {
  ids.visit([&](const auto* values) {
    if (table_.empty()) {
      for (std::size_t i = 0; i < places.size(); ++i)
        places[i] = std::min(legend_.index_of(static_cast<ClassId>(values[first + i])), legend_.size() - 1);
      return;
    }
    const auto lowest = static_cast<std::uint32_t>(legend_[0].id);
    const auto last = static_cast<std::uint32_t>(table_.size() - 1);
    std::transform(values + first, values + first + places.size(), places.begin(),
                   [=](auto id) { return std::min(static_cast<std::uint32_t>(id) - lowest, last); });
    for (std::uint32_t& place : places) place = table_[place];
  });
}

ClassLookup::ClassLookup(const std::vector<Legend>& legends, const std::vector<std::optional<ClassId>>& ids,
                         PixelType type)
    : indices_(legends.begin(), legends.end()), columns_(legends.back().size()), ids_(type, ids.size()) {
  ids_.visit([&]<class T>(T* values) {
    std::ranges::transform(ids, values, [](std::optional<ClassId> id) { return static_cast<T>(id.value_or(0)); });
  });
  if (std::ranges::count(ids, std::optional<ClassId>()) > 0)
    std::ranges::transform(ids, std::back_inserter(kept_), [](std::optional<ClassId> id) { return id ? 1 : 0; });
}

Tile ClassLookup::apply(std::span<const Tile> tiles) const {
  Tile result(tiles[0].window, {{ids_.type()}});
  parallel_ranges(result.valid.size(), 1 << 16, [&](std::size_t begin, std::size_t end) {
    std::uint32_t places[batch];
    std::uint32_t columns[batch];
    for (std::size_t first = begin; first < end; first += batch) {
      const std::size_t count = std::min(batch, end - first);
      std::uint8_t* valid = &result.valid[first];
      indices_[0].find(tiles[0].bands[0], first, {places, count});
      std::transform(&tiles[0].valid[first], &tiles[0].valid[first] + count, &tiles.back().valid[first], valid,
                     std::bit_and());
      if (tiles.size() > 1) {
        indices_[1].find(tiles[1].bands[0], first, {columns, count});
        for (std::size_t i = 0; i < count; ++i) places[i] = places[i] * columns_ + columns[i];
      }
      result.bands[0].visit([&]<class T>(T* out) {
        std::transform(places, places + count, out + first, [ids = ids_.as<T>()](std::uint32_t at) { return ids[at]; });
      });
      if (kept_.empty()) continue;
      std::transform(places, places + count, valid, valid,
                     [kept = kept_.data()](std::uint32_t at, std::uint8_t was) { return was & kept[at]; });
    }
  });
  return result;
}

}  // namespace geo
