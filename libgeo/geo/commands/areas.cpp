#include <set>

#include "geo/commands/parts.hpp"
#include "geo/io/output/vector_writer.hpp"
#include "geo/io/text_file.hpp"
#include "geo/jobs/maps/quantity_maps.hpp"
#include "geo/report/totals_report.hpp"

namespace geo::commands {
namespace {

struct AreasCommand final : Command {
  MapSpec map_spec;
  std::string output;
  ZoneSpec zone_spec;
  Words report_paths;
  BesideSpec beside;

  AreasCommand()
      : Command({"areas", "Maps", "Areas by zone",
                 "Measure a map's classes in hectares, or total its quantities, by zone",
                 "landsift areas map.tif --zones districts.gpkg --zone-field name -o areas.csv"}) {
    add_map(options, map_spec.path);
    add_optional_output(
        output, Kind::vector_output,
        "A .csv with a row for each class of each zone; or a .gpkg, .xlsx or the like, with a field for each class");
    add_zones(options, zone_spec);
    add_map_reading(options, map_spec);
    add_quantities(options, map_spec.has_quantities);
    options.begin_group("Report");
    add_report(options, report_paths);
    add_beside(options, beside);
  }

  Summary run(Job& job) const override;
  Summary measure_classes(Job& job, const std::string& staged, const Reports& reports) const;
  Summary total_quantities(Job& job, const std::string& staged, const Reports& reports) const;
};

constexpr std::size_t most_printed_zones = 20;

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

io::Geometries geometries_of_zones(const std::string& path) {
  return io::is_workbook(path) ? io::Geometries::none : io::Geometries::polygons;
}

/// A feature for each zone, with a field for each class.
void write_layer(const std::string& path, const Areas& areas, std::vector<io::Zone> zones, const Grid& grid) {
  io::VectorWriter writer(path, columns_of(areas), geometries_of_zones(path), grid);
  const auto size = [&](const Cover& cover) {
    return areas.knows_areas ? cover.hectares : static_cast<double>(cover.pixels);
  };
  for (std::size_t i = 0; const auto& [name, covers] : areas.zones) {
    io::Record record{.values = {name, size(total_of(covers))}, .shapes = std::move(zones[i++].shapes)};
    for (const LandClass& land_class : areas.classes) record.values.emplace_back(size(cover_of(covers, land_class.id)));
    writer.add(std::move(record));
  }
  writer.finish();
}

void add_number(Measure number, io::Record& record) {
  io::Record::Value& value = record.values.emplace_back();
  if (number) value = *number;
}

/// A feature for each zone, with the mean and the total of each quantity.
void write_layer(const std::string& path, const QuantityTotals& totals, std::vector<io::Zone> zones, const Grid& grid) {
  using enum io::Column::Type;
  std::vector<io::Column> columns{{"zone", text}};
  for (const std::string& name : totals.names)
    columns.insert(columns.end(), {{name + "_mean", real}, {name + "_total", real}});
  io::VectorWriter writer(path, columns, geometries_of_zones(path), grid);
  for (std::size_t i = 0; const QuantityTotals::Zone& zone : totals.zones) {
    io::Record record{.values = {zone.name}, .shapes = std::move(zones[i++].shapes)};
    for (const QuantityTotal& total : zone.totals) {
      add_number(total.mean(), record);
      add_number(totals.knows_areas ? Measure(total.total) : std::nullopt, record);
    }
    writer.add(std::move(record));
  }
  writer.finish();
}

/// Writes `Areas` or `QuantityTotals` to `staged`, unless that is empty, and sums them up.
template <class Result>
Summary write_zones(Job& job, const std::string& staged, const std::shared_ptr<Result>& result,
                    std::vector<io::Zone> zones, const RasterInfo& map) {
  if (!result->knows_areas) job.warnings().add("{} has no CRS, so only its pixels are counted", map.name);
  if (ending_of(staged) == ".csv") {
    io::write_file(staged, [&](std::ostream& file) { write_csv(*result, file); });
  } else if (!staged.empty()) {
    write_layer(staged, *result, std::move(zones), map.grid);
  }
  Summary summary{.text = report_text(*result, most_printed_zones) + '\n'};
  summary.json = report_json(result, summary.lists);
  return summary;
}

Summary AreasCommand::measure_classes(Job& job, const std::string& staged, const Reports& reports) const {
  const auto map = map_spec.open(job);
  const RasterInfo& info = map->info();
  ReportContext about{{"Areas of " + map_spec.path, job.settings()}};
  if (reports.want_pictures()) add_map_panel(job, *map, map_spec, page_picture_side, about.figure);
  add_scene_panel(job, beside, map_spec.path, page_picture_side, about.figure);

  const auto areas = std::make_shared<Areas>();
  std::vector<io::Zone> zones{io::zone_of_all(info.grid)};
  if (const auto file = zone_spec.open(job.encoding(), job.warnings())) {
    zones = file->place_on(info, job.warnings());
    *areas = count_by_zone(job.engine(), *map, zones);
    check_zones(*file, zones, info, *areas, job.warnings());
    check_legend(job, map_spec.legend, areas->classes);
  } else {
    const Census census = reports.want_pictures() ? about.figure.census : census_of(job, *map, map_spec.legend);
    *areas = whole_map(census, classes_in(census, *map));
  }
  Summary summary = write_zones(job, staged, areas, std::move(zones), info);
  reports.write(areas, std::move(about));
  return summary;
}

Summary AreasCommand::total_quantities(Job& job, const std::string& staged, const Reports& reports) const {
  const auto map = open_quantities(job, map_spec);
  const RasterInfo& info = map->info();
  ReportContext about{{"Totals of " + map_spec.path, job.settings()}};
  if (reports.want_pictures()) add_quantity_panels(job, *map, map_spec.path, page_picture_side, about.figure);
  add_scene_panel(job, beside, map_spec.path, page_picture_side, about.figure);

  const auto file = zone_spec.open(job.encoding(), job.warnings());
  std::vector<io::Zone> zones = file ? file->place_on(info, job.warnings()) : std::vector{io::zone_of_all(info.grid)};
  const auto totals = std::make_shared<const QuantityTotals>(total_by_zone(job.engine(), *map, zones));
  const auto mapped_pixels = [&](std::size_t zone) {
    return std::ranges::min(totals->zones[zone].totals, {},
                            [](const QuantityTotal& total) { return total.cover.pixels; })
        .cover.pixels;
  };
  if (file) {
    check_zones(*file, zones, info, mapped_pixels, job.warnings());
  } else if (mapped_pixels(0) == 0) {
    throw InputError("{} has a band that is nodata throughout", info.name);
  }
  Summary summary = write_zones(job, staged, totals, std::move(zones), info);
  reports.write(totals, std::move(about));
  return summary;
}

Summary AreasCommand::run(Job& job) const {
  if (!output.empty()) io::check_vector_format(output);
  const std::string staged = job.stage(output);
  const Reports reports(job, report_paths);
  beside.check(reports.want_pictures());
  Summary summary =
      holds_quantities(map_spec) ? total_quantities(job, staged, reports) : measure_classes(job, staged, reports);
  if (!output.empty()) summary.json["output"] = output;
  summary.end_with(output);
  return summary;
}

}  // namespace

std::unique_ptr<Command> make_areas() { return std::make_unique<AreasCommand>(); }

}  // namespace geo::commands
