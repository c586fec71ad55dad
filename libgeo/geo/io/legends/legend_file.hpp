#pragma once

#include <optional>
#include <string>

#include "geo/core/legend.hpp"
#include "geo/maps/reclass.hpp"

namespace geo::io {

/// "corine", "nlcd" or "worldcover", in any letter case.
std::optional<Legend> built_in_legend(const std::string& name);

/// A built-in legend, a CSV file with the columns id, name and color, a .clr colour map, or a QGIS style.
/// An empty name gives an empty legend.
Legend load_legend(const std::string& name_or_path, const std::string& encoding = {});

/// Adds a class as a file spells it. `place` says where in which file it stands.
void add_entry(Legend& legend, const std::string& place, const std::string& id_text, const std::string& name,
               const std::string& colour_text);

/// A CSV file with the columns from and to, and perhaps to_name and color.
ReclassTable read_reclass_table(const std::string& path, const std::string& encoding);

}  // namespace geo::io
