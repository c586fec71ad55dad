#pragma once

// How much of a map each class covers, for people and for programs.

#include <span>

#include "geo/maps/census.hpp"
#include "geo/report/json.hpp"
#include "geo/report/text_table.hpp"

namespace geo {

/// One number of decimals for a column of areas: enough for two digits of the smallest, within seven of the largest.
int area_decimals(std::span<const double> hectares);
int area_decimals(const Covers& covers);
int area_decimals(std::span<const ZoneCovers> zones);

/// The decimals that give `size` so many digits.
int decimals_for(double size, int digits);

/// The line below a table of no more than `most` of so many zones; empty if it has them all.
std::string other_zones_text(std::size_t zones, std::size_t most);

/// Hectares without the digits that only tell in which order they were added up; null if they are unknown.
Json area_json(double hectares, bool is_known = true);

/// A list with the `id`, `name`, `color`, `pixels` and `area_ha` of each class that `covers` has.
Json covers_json(const Covers& covers, const Legend& legend, bool knows_areas);
/// The id, name, pixels, share and area of each class, and then of the total.
TextRows cover_rows(const Covers& covers, const Legend& legend, bool knows_areas, int decimals);
std::string covers_text(const Covers& covers, const Legend& legend, bool knows_areas);

}  // namespace geo
