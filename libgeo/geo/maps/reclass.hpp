#pragma once

#include <memory>

#include "geo/core/error.hpp"
#include "geo/core/labels.hpp"
#include "geo/core/legend.hpp"

namespace geo {

/// What a user has typed to merge, renumber, rename or drop classes.
struct ReclassTable {
  struct Row {
    int line = 0;
    std::string from;  ///< an id or a name
    std::string to;    ///< the same; empty for nodata
    std::string name;  ///< of the new class; may be empty
    std::optional<Colour> colour;
  };

  std::string file;
  std::vector<Row> rows;
  bool is_shared = false;  ///< it serves other labels too, so it may name classes that these lack
};

/// If `legend` lists all that the table makes but not all that it takes, it is meant for the new classes. The table
/// then takes their ids, names and colours from it, and this returns true.
bool adopt_legend(ReclassTable& table, const Legend& legend);

/// What a table makes of some classes.
struct Reclassing {
  Legend from;
  std::vector<std::optional<ClassId>> ids;  ///< for each of those; none for nodata
  Legend to;

  std::optional<ClassId> operator()(ClassId id) const { return from.find(id) ? ids[from.index_of(id)] : id; }
};

/// The classes of a map or of labels.
struct ClassesToReclass {
  std::string file;
  Legend present;
  Legend legend;           ///< it may name more
  bool shows_ids = false;  ///< users see even its made-up ids, as a raster's values
};

/// All rows apply at once, so two classes can swap. A row for an unknown class is an `InputError`, unless the table has
/// a row for every class that is present, and so cannot have misspelt one.
Reclassing resolve(const ReclassTable& table, const ClassesToReclass& classes, Warnings& warnings);

/// A raster of classes, seen through a table. `reclassing` is of all the classes that the raster holds.
std::unique_ptr<Labels> reclassed(std::unique_ptr<Labels> raster, const Reclassing& reclassing);

}  // namespace geo
