#include "geo/report/totals_report.hpp"

#include "geo/core/text.hpp"
#include "geo/report/area_table.hpp"

namespace geo {
namespace {

constexpr std::size_t most_totals_in_page = 500;

/// A header, and then a row for each quantity of the first zones.
TextRows total_rows(const QuantityTotals& totals, std::size_t most_zones) {
  const auto shown = std::span(totals.zones).first(std::min(totals.zones.size(), most_zones));
  std::vector<double> hectares;
  std::vector<double> largest_means(totals.names.size());
  std::vector<double> largest_totals(totals.names.size());
  for (const QuantityTotals::Zone& zone : shown) {
    for (std::size_t band = 0; band < totals.names.size(); ++band) {
      hectares.push_back(zone.totals[band].cover.hectares);
      largest_means[band] = std::max(largest_means[band], std::abs(zone.totals[band].mean().value_or(0)));
      largest_totals[band] = std::max(largest_totals[band], std::abs(zone.totals[band].total));
    }
  }
  constexpr int digits = 4;
  const int of_areas = area_decimals(hectares);
  TextRows rows{
      {"zone", "quantity", totals.knows_areas ? "area, ha" : "pixels", "mean", totals.knows_areas ? "total" : ""}};
  for (const QuantityTotals::Zone& zone : shown) {
    for (std::size_t band = 0; const QuantityTotal& total : zone.totals) {
      const Measure mean = total.mean();
      rows.push_back({band == 0 ? zone.name : "", totals.names[band],
                      totals.knows_areas ? with_commas(total.cover.hectares, of_areas)
                                         : with_commas(static_cast<double>(total.cover.pixels)),
                      mean ? with_commas(*mean, decimals_for(largest_means[band], digits)) : "–",
                      totals.knows_areas ? with_commas(total.total, decimals_for(largest_totals[band], digits)) : ""});
      ++band;
    }
  }
  if (shown[0].name.empty()) {
    for (std::vector<std::string>& row : rows) row.erase(row.begin());
  }
  return rows;
}

Json total_json(const QuantityTotals& totals, std::size_t zone, std::size_t band) {
  const QuantityTotal& total = totals.zones[zone].totals[band];
  return {{"name", totals.names[band]},
          {"pixels", total.cover.pixels},
          {"area_ha", area_json(total.cover.hectares, totals.knows_areas)},
          {"mean", area_json(total.mean().value_or(0), total.mean().has_value())},
          {"total", area_json(total.total, totals.knows_areas)}};
}

}  // namespace

Json report_json(const std::shared_ptr<const QuantityTotals>& totals, LongLists& lists) {
  const auto zone_entry = [totals](std::size_t zone) {
    const std::string& name = totals->zones[zone].name;
    Json entry = {{"zone", name.empty() ? Json() : Json(name)}};
    for (std::size_t band = 0; band < totals->names.size(); ++band)
      entry["quantities"].push_back(total_json(*totals, zone, band));
    return entry;
  };
  return {{"zones", lists.add(totals->zones.size(), zone_entry)}};
}

std::string report_text(const QuantityTotals& totals, std::size_t most_zones) {
  std::string text = align_columns(total_rows(totals, most_zones), totals.zones[0].name.empty() ? 1 : 2);
  text += other_zones_text(totals.zones.size(), most_zones);
  return totals.knows_areas ? text + "A total is the sum of each value times its pixel's hectares.\n" : text;
}

void write_csv(const QuantityTotals& totals, std::ostream& out, const std::vector<std::string>& warnings) {
  const std::string end = begin_csv(out, "zone,name,pixels,area_ha,mean,total", warnings);
  for (std::size_t zone = 0; zone < totals.zones.size(); ++zone) {
    for (std::size_t band = 0; band < totals.names.size(); ++band) {
      out << csv_text(totals.zones[zone].name);
      for (const Json& value : total_json(totals, zone, band)) out << ',' << value_for_csv(value);
      out << end;
    }
  }
}

std::string report_html(const QuantityTotals& totals, const ReportContext& context) {
  std::string html =
      figure_html(context.figure) +
      "<h2>Means and totals</h2><p>A total is the sum of each value times its pixel's hectares, and so is "
      "for a quantity per hectare. Both are as the map has them, with its bias.</p>" +
      table_html(total_rows(totals, most_totals_in_page), totals.zones[0].name.empty() ? 1 : 2);
  if (totals.zones.size() > most_totals_in_page)
    html += fmt::format("<p>A CSV table has the {} too.</p>",
                        counted(totals.zones.size() - most_totals_in_page, "other zone"));
  return html_page(context.frame, html);
}

}  // namespace geo
