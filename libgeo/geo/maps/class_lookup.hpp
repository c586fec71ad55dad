#pragma once

#include <map>

#include "geo/core/legend.hpp"
#include "geo/core/tile.hpp"

namespace geo {

/// Finds where the classes of a tile's pixels stand in a legend.
class ClassIndex {
 public:
  /// The legend is not empty.
  explicit ClassIndex(const Legend& legend);

  /// For the pixels from `first` on. An id that the legend lacks, as under nodata, gets any place.
  void find(const Plane& ids, std::size_t first, std::span<std::uint32_t> places) const;

 private:
  Legend legend_;
  std::vector<std::uint16_t> table_;  // from the lowest id on; empty if the ids are too far apart
};

/// A new class for each class, or for each pair of classes of two maps.
class ClassLookup {
 public:
  /// By the place in a table that has a row for each class of the first legend and, if there are two, a column for each
  /// of the second. None is nodata. A place that is left out gets any class.
  using Entries = std::map<std::size_t, std::optional<ClassId>>;

  ClassLookup(const std::vector<Legend>& legends, const Entries& entries, PixelType type);

  /// The memory that it holds.
  std::size_t bytes() const { return by_place_.ids.bytes().size() + by_place_.kept.size(); }

  /// There is a tile for each legend. A pixel is valid only if it is in all of them.
  Tile apply(std::span<const Tile> tiles) const;

 private:
  struct Table {
    Table(std::size_t size, const Entries& entries, PixelType type);
    /// Gives pixel `first + i` of `result` the entry `key(i)`.
    template <class Key>
    void apply(Tile& result, std::size_t first, std::size_t count, Key key) const;

    Plane ids;
    std::vector<std::uint8_t> kept;  // empty if no class becomes nodata
  };

  void apply_any(std::span<const Tile> tiles, Tile& result, std::size_t first, std::size_t count) const;

  std::vector<ClassIndex> indices_;
  std::uint32_t columns_;
  Table by_place_;
  Table by_bytes_;  // most maps are bytes, which need no search
};

}  // namespace geo
