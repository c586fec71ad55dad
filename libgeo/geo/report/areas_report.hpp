#pragma once

// The classes' areas in a map or in its zones.

#include <memory>

#include "geo/report/area_table.hpp"
#include "geo/report/context.hpp"

namespace geo {

struct Areas {
  Legend classes;  ///< all that the zones have
  bool knows_areas = false;
  std::vector<ZoneCovers> zones;  ///< or just the whole map, which has no name

  bool by_zone() const { return !zones.empty() && !zones[0].name.empty(); }
};

Areas whole_map(const Census& census, Legend classes);

Json zone_json(const Areas& areas, std::size_t zone);
/// The zones go into `lists`.
Json report_json(const std::shared_ptr<const Areas>& areas, LongLists& lists);
/// With no more than so many zones.
std::string report_text(const Areas& areas, std::size_t most_zones = SIZE_MAX);

/// "id,name,pixels,area_ha".
std::string csv_cells(const Areas& areas, ClassId id, const Cover& cover);
/// A row for each class of each zone, and one for a zone that has none.
void write_csv(const Areas& areas, std::ostream& out, const std::vector<std::string>& warnings = {});

/// A part of a page.
std::string areas_html(const Areas& areas);
/// A page with the map and its areas.
std::string report_html(const Areas& areas, const ReportContext& context);

}  // namespace geo
