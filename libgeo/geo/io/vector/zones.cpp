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

/// A zone's polygons may overlap, and a pixel counts once.
std::vector<Run> runs_in(const Window& window, const Zone& zone) {
  std::vector<Run> runs;
  for (const Shape& shape : zone.shapes) rasterise(shape, window, 0, runs);
  if (zone.shapes.size() == 1) return runs;
  std::ranges::sort(runs);
  std::vector<Run> apart;
  for (Run run : runs) {
    if (!apart.empty() && apart.back().row == run.row) run.begin = std::max(run.begin, apart.back().end);
    if (run.begin < run.end) apart.push_back(run);
  }
  return apart;
}

}  // namespace

bool Zone::holds(int col, int row) const {
  const Window pixel{col, row, 1, 1};
  return touches(extent, pixel) && !runs_in(pixel, *this).empty();
}

Zone zone_of_all(const Grid& grid) {
  const Point end{1.0 * grid.width, 1.0 * grid.height};
  Zone zone;
  zone.shapes = {{Shape::Kind::polygon, {{{}, {0, end.y}, end, {end.x, 0}}}}};
  zone.extent = {{}, end};
  return zone;
}

ZoneFile::ZoneFile(const VectorSpec& spec, const std::string& field, const std::string& layer_option,
                   Warnings& warnings)
    : table_(read_polygon_layer(spec, "zones", layer_option)) {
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

void scan_zones(const RasterSource& map, std::vector<Zone>& zones, const Budget& budget, const ZoneVisitor& visit,
                const Progress& progress) {
  const auto add = [&](const Window& window) {
    std::vector<std::size_t> touching;
    for (std::size_t zone = 0; zone < zones.size(); ++zone) {
      if (touches(zones[zone].extent, window)) touching.push_back(zone);
    }
    if (touching.empty()) return;
    const Tile tile = map.read(window);
    parallel_each(touching.size(), [&](std::size_t i) {
      Zone& zone = zones[touching[i]];
      const std::vector<Run> runs = runs_in(window, zone);
      for (const Run& run : runs) zone.pixels += run.end - run.begin;
      visit(tile, touching[i], runs);
    });
  };
  scan({map.info(), {&map}}, budget, add, progress);
}

void count_zones(const Labels& map, std::vector<Zone>& zones, const PixelAreas& areas, const Budget& budget,
                 const Progress& progress) {
  const auto count = [&](const Tile& tile, std::size_t zone, std::span<const Run> runs) {
    CoverCounter counter(tile, areas, zones[zone].covers);
    for (const Run& run : runs) counter.add(run.row, run.begin, run.end);
    counter.flush();
    check_class_count(zones[zone].covers.size(), map);
  };
  scan_zones(map, zones, budget, count, progress);
}

}  // namespace geo::io
