#include <set>

#include "geo/commands/parts.hpp"
#include "geo/io/output/vector_writer.hpp"
#include "geo/io/text_file.hpp"

namespace geo::commands {
namespace {

struct AreasCommand final : Command {
  MapSpec map_spec;
  std::string output;
  ZoneSpec zone_spec;
  Words report_paths;
  BesideSpec beside;

  AreasCommand()
      : Command({"areas", "Maps", "Areas by zone", "Measure the classes of a map in hectares, as a whole or by zone",
                 "landsift areas map.tif --zones districts.gpkg --zone-field name -o areas.csv"}) {
    add_map(options, map_spec.path);
    add_optional_output(
        output, Kind::vector_output,
        "A .csv with a row for each class of each zone; or a .gpkg, .xlsx or the like, with a field for each class");
    add_zones(options, zone_spec);
    add_map_reading(options, map_spec);
    options.begin_group("Report");
    add_report(options, report_paths);
    add_beside(options, beside);
  }

  Summary run(Job& job) const override;
};

/// A zone with no more nodata than this share counts as mapped.
constexpr double negligible_gap = 0.01;

/// So that nobody takes the mapped part of a zone for all of it.
void warn_of_zones(const Areas& areas, const std::vector<io::Zone>& zones, const Grid& grid, Warnings& warnings) {
  const io::Extent reach = io::Extent{{0, 0}, {1.0 * grid.width, 1.0 * grid.height}}.grown(1);
  std::vector<std::string> empty;
  std::vector<std::string> partial;
  for (std::size_t i = 0; const io::Zone& zone : zones) {
    const auto mapped = static_cast<double>(total_of(areas.zones[i++].covers).pixels);
    if (mapped == 0) {
      empty.push_back(zone.name);
    } else if (!reach.holds(zone.extent.low) || !reach.holds(zone.extent.high) ||
               mapped < (1 - negligible_gap) * static_cast<double>(zone.pixels)) {
      partial.push_back(zone.name);
    }
  }
  if (!empty.empty())
    warnings.add("{} the centre of no mapped pixel: {:.300}", counted(empty.size(), "zone holds", "zones hold"),
                 join(empty));
  if (!partial.empty())
    warnings.add("{} partly beyond the map or on its nodata, and only the rest is counted: {:.300}",
                 counted(partial.size(), "zone lies", "zones lie"), join(partial));
}

std::vector<io::Column> columns_of(const Areas& areas) {
  using enum io::Column::Type;
  const std::string unit = areas.knows_areas ? "_ha" : "_pixels";
  std::vector<io::Column> columns{{"zone", text}, {"total" + unit, real}};
  std::set<std::string> taken{"total"};
  for (const LandClass& land_class : areas.classes) {
    std::string name = land_class.name.empty() ? fmt::format("class_{}", land_class.id) : land_class.name;
    while (!taken.insert(casefold(name)).second) name += fmt::format("_{}", land_class.id);
    columns.push_back({name + unit, real});
  }
  return columns;
}

/// A feature for each zone, with a field for each class. Without `zones`, the map's outline stands for them.
void write_layer(const std::string& path, const Areas& areas, std::vector<io::Zone> zones, const Grid& grid) {
  const Point end{1.0 * grid.width, 1.0 * grid.height};
  if (zones.empty()) zones.emplace_back().shapes = {{io::Shape::Kind::polygon, {{{}, {0, end.y}, end, {end.x, 0}}}}};
  io::VectorWriter writer(path, columns_of(areas),
                          io::is_workbook(path) ? io::Geometries::none : io::Geometries::polygons, grid);
  const auto size = [&](const Cover& cover) {
    return areas.knows_areas ? cover.hectares : static_cast<double>(cover.pixels);
  };
  for (std::size_t i = 0; const auto& [name, covers] : areas.zones) {
    io::Record record{.values = {name, size(total_of(covers))}, .shapes = std::move(zones[i++].shapes)};
    for (const LandClass& land_class : areas.classes)
      record.values.emplace_back(covers.contains(land_class.id) ? size(covers.at(land_class.id)) : 0);
    writer.add(std::move(record));
  }
  writer.finish();
}

Summary AreasCommand::run(Job& job) const {
  if (!output.empty()) io::check_vector_format(output);
  const std::string staged = job.stage(output);
  const Reports reports(job, report_paths);
  beside.check(reports.want_pictures());
  const auto map = map_spec.open(job);
  const RasterInfo& info = map->info();
  ReportContext about{{"Areas of " + map_spec.path, job.settings()}};
  if (reports.want_pictures()) add_map_panel(job, *map, map_spec, page_picture_side, about.figure);
  add_scene_panel(job, beside, map_spec.path, page_picture_side, about.figure);

  const auto areas = std::make_shared<Areas>();
  std::vector<io::Zone> zones;
  if (const auto file = zone_spec.open(job.encoding(), job.warnings())) {
    zones = file->place_on(info, job.warnings());
    *areas = count_by_zone(job.engine(), *map, zones);
    if (areas->classes.empty()) {
      throw InputError("no zone of {} ({}) holds a mapped pixel of {} ({})", file->name(), file->extent(), info.name,
                       io::describe_extent(info.grid));
    }
    check_legend(job, map_spec.legend, areas->classes);
    warn_of_zones(*areas, zones, info.grid, job.warnings());
  } else {
    const Census census = reports.want_pictures() ? about.figure.census : census_of(job, *map, map_spec.legend);
    *areas = whole_map(census, classes_in(census, *map));
  }
  if (!areas->knows_areas) job.warnings().add("{} has no CRS, so only its pixels are counted", info.name);

  if (ending_of(staged) == ".csv") {
    io::write_file(staged, [&](std::ostream& file) { write_csv(*areas, file); });
  } else if (!staged.empty()) {
    write_layer(staged, *areas, std::move(zones), info.grid);
  }
  reports.write(areas, std::move(about));
  constexpr std::size_t most_printed_zones = 20;
  Summary summary{.text = report_text(*areas, most_printed_zones)};
  summary.json = report_json(areas, summary.lists);
  if (!output.empty()) summary.json["output"] = output;
  summary.text += '\n';
  summary.end_with(output);
  return summary;
}

}  // namespace

std::unique_ptr<Command> make_areas() { return std::make_unique<AreasCommand>(); }

}  // namespace geo::commands
