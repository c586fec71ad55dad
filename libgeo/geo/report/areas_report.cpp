#include "geo/report/areas_report.hpp"

#include <fmt/format.h>

#include <ostream>

#include "geo/core/text.hpp"
#include "geo/report/text_table.hpp"

namespace geo {

Areas whole_map(const Census& census, Legend classes) {
  return {std::move(classes), census.knows_areas(), {{"", census.classes()}}};
}

Json zone_json(const Areas& areas, std::size_t zone) {
  const auto& [name, covers] = areas.zones[zone];
  return {{"zone", name.empty() ? Json() : Json(name)},
          {"classes", covers_json(covers, areas.classes, areas.knows_areas)}};
}

Json report_json(const std::shared_ptr<const Areas>& areas, LongLists& lists) {
  return {{"zones", lists.add(areas->zones.size(), [areas](std::size_t zone) { return zone_json(*areas, zone); })}};
}

std::string report_text(const Areas& areas, std::size_t most_zones) {
  if (!areas.by_zone()) return covers_text(areas.zones[0].covers, areas.classes, areas.knows_areas);
  const auto shown = std::span(areas.zones).first(std::min(areas.zones.size(), most_zones));
  const int decimals = area_decimals(shown);
  TextRows rows{{"zone", "id", "class", "pixels", "share", areas.knows_areas ? "area, ha" : ""}};
  for (const auto& [name, covers] : shown) {
    const std::size_t first = rows.size();
    for (std::vector<std::string>& row : cover_rows(covers, areas.classes, areas.knows_areas, decimals)) {
      row.insert(row.begin(), rows.size() == first ? name : "");
      rows.push_back(std::move(row));
    }
  }
  const std::size_t others = areas.zones.size() - shown.size();
  return align_columns(rows, 3) +
         (others > 0 ? fmt::format("and {}, which -o and --json have\n", counted(others, "more zone")) : "");
}

std::string csv_cells(const Areas& areas, ClassId id, const Cover& cover) {
  return fmt::format("{},{},{},{}", id, csv_text(areas.classes.get(id).label()), cover.pixels,
                     areas.knows_areas ? fmt::format("{:.12g}", cover.hectares) : "");
}

void write_csv(const Areas& areas, std::ostream& out) {
  out << byte_order_mark << "zone,id,name,pixels,area_ha\n";
  for (const auto& [name, covers] : areas.zones) {
    const std::string zone = csv_text(name);
    if (covers.empty()) out << zone << ",,,0," << (areas.knows_areas ? "0\n" : "\n");
    for (const auto& [id, cover] : covers) out << zone << ',' << csv_cells(areas, id, cover) << '\n';
  }
}

}  // namespace geo
