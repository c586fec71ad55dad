#include "geo/jobs/maps/zone_areas.hpp"

namespace geo::jobs {

std::optional<io::ZoneFile> ZoneSpec::open(const std::string& encoding, Warnings& warnings) const {
  if (path.empty()) return std::nullopt;
  return io::ZoneFile({.paths = {path}, .layer = layer, .encoding = encoding}, field, warnings);
}

Areas count_by_zone(Engine& engine, const Labels& map, std::vector<io::Zone>& zones) {
  const PixelAreas pixel_areas = io::pixel_areas(map.info().grid);
  io::count_zones(map, zones, pixel_areas, engine.budget(), engine.begin_task("counting").progress);
  map.report(engine.warnings());
  Areas areas{.knows_areas = pixel_areas.known()};
  for (io::Zone& zone : zones) {
    for (const auto& [id, cover] : zone.covers) {
      if (!areas.classes.find(id)) areas.classes.set(map.legend().get(id));
    }
    check_class_count(areas.classes.size(), map);
    areas.zones.push_back({zone.name, std::move(zone.covers)});
  }
  return areas;
}

}  // namespace geo::jobs
