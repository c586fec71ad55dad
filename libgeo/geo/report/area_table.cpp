#include "geo/report/area_table.hpp"

#include <fmt/format.h>

#include <cmath>

#include "geo/core/error.hpp"
#include "geo/core/text.hpp"

namespace geo {

int area_decimals(std::span<const double> hectares) {
  constexpr int most_decimals = 4;
  int wanted = 0;
  int allowed = most_decimals;
  for (const double area : hectares) {
    if (!(area > 0)) continue;
    const int digits = static_cast<int>(std::floor(std::log10(area))) + 1;
    wanted = std::max(wanted, 2 - digits);
    allowed = std::min(allowed, 7 - digits);
  }
  return std::max(0, std::min(wanted, allowed));
}

int area_decimals(const Covers& covers) { return area_decimals(std::vector<ZoneCovers>{{"", covers}}); }

int area_decimals(std::span<const ZoneCovers> zones) {
  std::vector<double> hectares;
  for (const ZoneCovers& zone : zones) {
    for (const auto& [id, cover] : zone.covers) hectares.push_back(cover.hectares);
  }
  return area_decimals(hectares);
}

int decimals_for(double size, int digits) {
  return size > 0 ? std::clamp(digits - 1 - static_cast<int>(std::floor(std::log10(size))), 0, 12) : 0;
}

std::string other_zones_text(std::size_t zones, std::size_t most) {
  if (zones <= most) return "";
  return fmt::format("and {}, which {} and {} have\n", counted(zones - most, "more zone"), option("o"), option("json"));
}

Json area_json(double hectares, bool is_known) {
  return is_known ? or_null(parse_number(fmt::format("{:.12g}", hectares))) : Json();
}

Json covers_json(const Covers& covers, const Legend& legend, bool knows_areas) {
  Json list = Json::array();
  for (const auto& [id, cover] : covers) {
    const LandClass land_class = legend.get(id);
    list.push_back({{"id", id},
                    {"name", land_class.label()},
                    {"color", to_hex(land_class.shade())},
                    {"pixels", cover.pixels},
                    {"area_ha", area_json(cover.hectares, knows_areas)}});
  }
  return list;
}

TextRows cover_rows(const Covers& covers, const Legend& legend, bool knows_areas, int decimals) {
  const Cover all = total_of(covers);
  TextRows rows;
  const auto add = [&](const std::string& id, const std::string& name, const Cover& cover) {
    rows.push_back({id, name, with_commas(static_cast<double>(cover.pixels)),
                    all.pixels > 0 ? fmt::format("{:.1f}%", 100 * cover.share_of(all)) : "–",
                    knows_areas ? with_commas(cover.hectares, decimals) : ""});
  };
  for (const auto& [id, cover] : covers) add(std::to_string(id), legend.get(id).name, cover);
  add("", "total", all);
  return rows;
}

std::string covers_text(const Covers& covers, const Legend& legend, bool knows_areas) {
  TextRows rows = cover_rows(covers, legend, knows_areas, area_decimals(covers));
  rows.insert(rows.begin(), {"id", "class", "pixels", "share", knows_areas ? "area, ha" : ""});
  return align_columns(rows, 2);
}

}  // namespace geo
