#include "geo/maps/class_lookup.hpp"

#include <utility>

#include "geo/core/parallel.hpp"

namespace geo {
namespace {

constexpr std::int64_t longest_table = 1 << 20;
constexpr std::size_t lookup_batch = 2048;

template <class T, class Key>
void gather(const T* table, T* out, std::size_t count, Key key) {
#pragma GCC unroll 8
  for (std::size_t i = 0; i < count; ++i) out[i] = table[key(i)];
}

/// `entries` with a row, and for two legends a column, for each value of a byte.
ClassLookup::Entries for_all_bytes(const std::vector<Legend>& legends, const ClassLookup::Entries& entries) {
  std::vector<std::size_t> places{0};
  for (const Legend& legend : legends) {
    for (const std::size_t row : std::exchange(places, {})) {
      for (ClassId value = 0; value < 256; ++value)
        places.push_back(row * legend.size() + std::min(legend.index_of(value), legend.size() - 1));
    }
  }
  ClassLookup::Entries by_bytes;
  for (std::size_t key = 0; key < places.size(); ++key) {
    if (const auto entry = entries.find(places[key]); entry != entries.end()) by_bytes[key] = entry->second;
  }
  return by_bytes;
}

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

ClassLookup::Table::Table(std::size_t size, const Entries& entries, PixelType type) : ids(type, size) {
  ids.visit([&]<class T>(T* values) {
    std::fill_n(values, size, T{0});
    for (const auto& [place, id] : entries) values[place] = static_cast<T>(id.value_or(0));
  });
  for (const auto& [place, id] : entries) {
    if (id) continue;
    kept.resize(size, 1);
    kept[place] = 0;
  }
}

template <class Key>
void ClassLookup::Table::apply(Tile& result, std::size_t first, std::size_t count, Key key) const {
  result.bands[0].visit([&]<class T>(T* out) { gather(ids.as<T>(), out + first, count, key); });
  if (kept.empty()) return;
  std::uint8_t keeps[lookup_batch];
  gather(kept.data(), keeps, count, key);
  std::transform(keeps, keeps + count, &result.valid[first], &result.valid[first], std::bit_and());
}

ClassLookup::ClassLookup(const std::vector<Legend>& legends, const Entries& entries, PixelType type)
    : indices_(legends.begin(), legends.end()),
      columns_(legends.back().size()),
      by_place_(legends.size() > 1 ? legends[0].size() * columns_ : columns_, entries, type),
      by_bytes_(legends.size() > 1 ? 256 * 256 : 256, for_all_bytes(legends, entries), type) {}

void ClassLookup::apply_any(std::span<const Tile> tiles, Tile& result, std::size_t first, std::size_t count) const {
  std::uint32_t places[lookup_batch];
  indices_[0].find(tiles[0].bands[0], first, {places, count});
  if (tiles.size() > 1) {
    std::uint32_t columns[lookup_batch];
    indices_[1].find(tiles[1].bands[0], first, {columns, count});
    for (std::size_t i = 0; i < count; ++i) places[i] = places[i] * columns_ + columns[i];
  }
  by_place_.apply(result, first, count, [&](std::size_t i) { return places[i]; });
}

Tile ClassLookup::apply(std::span<const Tile> tiles) const {
  Tile result(tiles[0].window, {{by_place_.ids.type()}});
  const bool bytes =
      std::ranges::all_of(tiles, [](const Tile& tile) { return tile.bands[0].type() == PixelType::uint8; });
  parallel_ranges(result.valid.size(), 1 << 16, [&](std::size_t begin, std::size_t end) {
    for (std::size_t first = begin; first < end; first += lookup_batch) {
      const std::size_t count = std::min(lookup_batch, end - first);
      std::transform(&tiles[0].valid[first], &tiles[0].valid[first] + count, &tiles.back().valid[first],
                     &result.valid[first], std::bit_and());
      const std::uint8_t* rows = &tiles[0].bands[0].bytes()[first];
      const std::uint8_t* columns = &tiles.back().bands[0].bytes()[first];
      if (!bytes) {
        apply_any(tiles, result, first, count);
      } else if (tiles.size() == 1) {
        by_bytes_.apply(result, first, count, [=](std::size_t i) { return rows[i]; });
      } else {
        by_bytes_.apply(result, first, count, [=](std::size_t i) { return rows[i] << 8 | columns[i]; });
      }
    }
  });
  return result;
}

}  // namespace geo
