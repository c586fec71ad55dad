#include "geo/report/areas_report.hpp"

#include <fmt/format.h>

#include <ostream>

#include "geo/core/spelling.hpp"
#include "geo/core/text.hpp"
#include "geo/report/charts.hpp"

namespace geo {
namespace {

constexpr std::size_t most_zones_in_page = 500;

std::string zone_html(const Areas& areas, const ZoneCovers& zone, int decimals) {
  std::string html = "<tbody>";
  if (areas.by_zone()) html += R"(<tr><th class="zone" colspan="5">)" + escape_markup(zone.name) + "</th></tr>";
  const TextRows rows = cover_rows(zone.covers, areas.classes, areas.knows_areas, decimals);
  const auto figures = [](const std::vector<std::string>& row) { return cell(row[2]) + cell(row[4]) + cell(row[3]); };
  const Cover all = total_of(zone.covers);
  for (std::size_t row = 0; const auto& [id, cover] : zone.covers)
    html += "<tr>" + class_cell(areas.classes.get(id)) + figures(rows[row++]) +
            plot_cell(bar(cover.share_of(all), {}, {})) + "</tr>\n";
  return html + R"(<tr class="total"><td>Total</td>)" + figures(rows.back()) + "<td></td></tr></tbody>";
}

}  // namespace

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
  return align_columns(rows, 3) + other_zones_text(areas.zones.size(), most_zones);
}

std::string csv_cells(const Areas& areas, ClassId id, const Cover& cover) {
  return fmt::format("{},{},{},{}", id, csv_text(areas.classes.get(id).label()), cover.pixels,
                     areas.knows_areas ? fmt::format("{:.12g}", cover.hectares) : "");
}

void write_csv(const Areas& areas, std::ostream& out, const std::vector<std::string>& warnings) {
  const std::string end = begin_csv(out, "zone,id,name,pixels,area_ha", warnings);
  for (const auto& [name, covers] : areas.zones) {
    const std::string zone = csv_text(name);
    if (covers.empty()) out << zone << ",,,0," << (areas.knows_areas ? "0" : "") << end;
    for (const auto& [id, cover] : covers) out << zone << ',' << csv_cells(areas, id, cover) << end;
  }
}

std::string areas_html(const Areas& areas) {
  std::string html = fmt::format(
      R"(<h2>Mapped areas{}</h2><p>Counted on the map, and so biased by its errors.</p><table class="list"><thead><tr>)"
      R"(<th>Class</th><th>Pixels</th><th>{}</th><th>Share</th><th></th></tr></thead>)",
      areas.by_zone() ? " by zone" : "", areas.knows_areas ? "Area, ha" : "");
  const auto shown = std::span(areas.zones).first(std::min(areas.zones.size(), most_zones_in_page));
  for (const int decimals = area_decimals(shown); const ZoneCovers& zone : shown)
    html += zone_html(areas, zone, decimals);
  const std::size_t others = areas.zones.size() - shown.size();
  return html + "</table>" +
         (others > 0 ? fmt::format("<p>A CSV table has the {} too.</p>", counted(others, "other zone")) : "");
}

std::string report_html(const Areas& areas, const ReportContext& context) {
  const MapFigure& map = context.figure;
  PageFrame frame = context.frame;
  const Covers whole{{0, map.census.total()}};
  frame.headlines = {{"Mapped", areas.knows_areas ? with_commas(whole.at(0).hectares, area_decimals(whole)) + " ha"
                                                  : counted(map.census.pixels(), "pixel")},
                     {"Classes", std::to_string(map.classes.size())}};
  std::string html = figure_html(map) + areas_html(whole_map(map.census, map.classes));
  if (areas.by_zone()) html += areas_html(areas);
  return html_page(frame, html + model_html(context));
}

}  // namespace geo
