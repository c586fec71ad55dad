#include "geo/io/vector/zones.hpp"

#include "geo/core/parallel.hpp"
#include "geo/io/vector/clipping.hpp"

namespace geo::io {
namespace {

std::optional<std::size_t> name_field(const FeatureTable& table, const std::string& wanted) {
  if (const auto found = table.find_field(wanted); found && !wanted.empty()) return found;
  std::vector<std::string> names;
  for (const Field& field : table.fields) names.push_back(field.name);
  if (!wanted.empty()) throw UsageError("{} has no field '{}'; its fields are: {}", table.name, wanted, join(names));
  if (names.size() > 1)
    throw UsageError("say with {} which field of {} names the zones: {}", option("zone-field"), table.name,
                     join(names));
  return names.empty() ? std::nullopt : std::optional<std::size_t>(0);
}

bool touches(const Extent& extent, const Window& window) {
  return extent.low.x < window.end_col() && extent.high.x > window.col && extent.low.y < window.end_row() &&
         extent.high.y > window.row;
}

void count(const Tile& tile, const PixelAreas& areas, Zone& zone) {
  std::vector<Run> runs;
  for (const Shape& shape : zone.shapes) rasterise(shape, tile.window, 0, runs);
  if (zone.shapes.size() > 1) std::ranges::sort(runs);
  CoverCounter counter(tile, areas, zone.covers);
  Run done{-1};  // a zone's polygons may overlap, and a pixel counts once
  for (Run run : runs) {
    if (run.row == done.row) run.begin = std::max(run.begin, done.end);
    if (run.begin >= run.end) continue;
    counter.add(run.row, run.begin, run.end);
    zone.pixels += run.end - run.begin;
    done = run;
  }
  counter.flush();
}

}  // namespace

ZoneFile::ZoneFile(const VectorSpec& spec, const std::string& field, Warnings& warnings)
    : table_(read_polygon_layer(spec, "zones", "layer")) {
  const auto index = name_field(table_, field);
  for (Feature& feature : table_.features) {
    const std::string name = index ? feature.values[*index] : "";
    if (!is_utf8(name))
      throw InputError("the zones' names in {} are not UTF-8; name their encoding with {}", table_.name,
                       option("encoding"));
    feature.values = {name.empty() ? "feature " + feature.title() : name};
  }
  const std::size_t others =
      std::erase_if(table_.features, [](const Feature& feature) { return feature.shapes.empty(); });
  if (others > 0) warnings.add("{} of {} left out: no polygon", counted(others, "feature"), table_.name);
}

std::vector<Zone> ZoneFile::place_on(const RasterInfo& map, Warnings& warnings) const {
  FeatureTable placed = table_;
  placed.move_onto(map, warnings);
  std::vector<Zone> zones;
  std::map<std::string, std::size_t> places;
  for (Feature& feature : placed.features) {
    const auto [place, is_new] = places.emplace(feature.values[0], zones.size());
    if (is_new) zones.emplace_back().name = place->first;
    Zone& zone = zones[place->second];
    for (Shape& shape : feature.shapes) {
      const Extent extent = extent_of(shape);
      for (const Point corner : {extent.low, extent.high}) zone.extent.add(corner);
      zone.shapes.push_back(std::move(shape));
    }
  }
  return zones;
}

void count_zones(const Labels& map, std::vector<Zone>& zones, const PixelAreas& areas, const Budget& budget,
                 const Progress& progress) {
  const auto add = [&](const Window& window) {
    std::vector<Zone*> touching;
    for (Zone& zone : zones) {
      if (touches(zone.extent, window)) touching.push_back(&zone);
    }
    if (touching.empty()) return;
    const Tile tile = map.read(window);
    parallel_each(touching.size(), [&](std::size_t i) { count(tile, areas, *touching[i]); });
    for (const Zone* zone : touching) check_class_count(zone->covers.size(), map);
  };
  scan(scan_of(map), budget, add, progress);
}

}  // namespace geo::io
