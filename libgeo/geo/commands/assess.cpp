#include "geo/commands/parts.hpp"
#include "geo/io/output/class_map.hpp"
#include "geo/jobs/maps/assessing.hpp"
#include "geo/jobs/maps/quantity_maps.hpp"
#include "geo/maps/accuracy/assessment.hpp"
#include "geo/report/accuracy_report.hpp"

namespace geo::commands {
namespace {

struct AssessCommand final : Command {
  std::string map;
  LabelOptions reference;  ///< its legend serves the map too
  std::optional<double> nodata;
  bool has_quantities = false;
  bool area_adjusted = false;
  Words report_paths;
  std::string output;
  BesideSpec beside;
  ZoneSpec zones;

  AssessCommand()
      : Command({"assess", "Accuracy", "Assess a map", "Measure a map's accuracy against a reference",
                 "landsift assess map.tif --reference points.gpkg --area-adjusted --report accuracy.html"}) {
    add_map(options, map);
    add_reference(options, reference.paths).required();
    add_label_reading(options, reference);
    options["field"].help =
        "The field that holds the classes, if there are several fields; or those of a map's quantities";
    add_label_dates(options, reference);
    options.begin_group("Accuracy");
    add_nodata(options, nodata);
    add_quantities(options, has_quantities);
    add_area_adjusted(options, area_adjusted).essential();
    add_report(options, report_paths);
    add_optional_output(output, Kind::file_output, fmt::format("The same as {}", option("report")));
    add_zones(options, zones, "zone-layer");
    options["zones"].help = "Polygons, in each of which to estimate the classes' areas from the one sample";
    add_beside(options, beside);
  }

  void check() override {
    if (!output.empty()) report_paths.insert(report_paths.begin(), output);
  }

  Summary run(Job& job) const override;
};

/// With what the map has in each.
std::vector<Domain> domains_of(Job& job, const ZoneSpec& spec, const Labels& map) {
  const auto file = spec.open(job.encoding(), job.warnings());
  if (!file) return {};
  const auto zones = std::make_shared<std::vector<io::Zone>>(file->place_on(map.info(), job.warnings()));
  const Areas areas = count_by_zone(job.engine(), map, *zones);
  if (!areas.knows_areas)
    throw InputError("{} has no CRS, which the areas of {} need", map.info().name, option("zones"));
  check_zones(*file, *zones, map.info(), areas, job.warnings());
  std::vector<Domain> domains;
  domains.reserve(zones->size());
  for (std::size_t zone = 0; zone < zones->size(); ++zone)
    domains.push_back({areas.zones[zone], [zones, zone](int col, int row) { return (*zones)[zone].holds(col, row); }});
  return domains;
}

std::shared_ptr<const Assessment> compare(Job& job, const AssessCommand& call) {
  const Reports reports(job, call.report_paths);
  call.beside.check(reports.want_pictures());
  // Beside a reclass table, the legend may be of classes that the map no longer has.
  const std::string legend = call.reference.reclass.empty() ? call.reference.legend : "";
  const auto map = MapSpec{call.map, legend, call.nodata}.open(job);
  std::optional<Census> census;  // taken only if the reference needs it
  const auto map_has_class = [&](ClassId id) {
    if (!census) census = take_census(*map, job.budget().without_refusal());
    return census->of(id).pixels > 0;
  };
  const auto reference =
      open_reference(job, call.reference, map->info(), io::read_scene_date(call.map), map_has_class, job.warnings());
  Comparison comparison{call.area_adjusted || !call.zones.path.empty(), reports.want_pictures()};
  comparison.zones = domains_of(job, call.zones, *map);
  if (job.budget().is_limit) {
    MemoryForecast memory(job.budget());
    comparison.forecast(memory, job, map->info(), bounds_of(*map, job.budget()), *reference);
    memory.check();
  }
  auto assessment = std::make_shared<const Assessment>(comparison.run(job, *map, call.map, *reference));
  check_legend(job, legend, assessment->matrix.classes());

  ReportContext about{{"Accuracy of " + call.map, job.settings()}};
  if (reports.want_pictures()) {
    about.figure = {map->info().grid, io::read_scene_date(call.map), assessment->map_legend,
                    assessment->census.value()};
    about.figure.panels = {{"Map", assessment->map_picture}, disagreement_panel(*assessment)};
    add_scene_panel(job, call.beside, call.map, page_picture_side, about.figure);
  }
  reports.write(assessment, std::move(about));
  return assessment;
}

std::shared_ptr<const EstimateValidation> compare_quantities(Job& job, const AssessCommand& call, const MapSpec& map) {
  for (const char* name : {"area-adjusted", "reclass", "zones"}) {
    if (call.options.is_given(name))
      throw UsageError("{} is for classes, and {} has quantities", option(name), map.path);
  }
  const Reports reports(job, call.report_paths);
  call.beside.check(reports.want_pictures());
  auto compared = std::make_shared<const EstimateValidation>(compare_with_plots(job, map, call.reference));
  ReportContext about{{"Errors of " + map.path, job.settings()}};
  if (reports.want_pictures())
    add_quantity_panels(job, *open_quantities(job, map), map.path, page_picture_side, about.figure);
  add_scene_panel(job, call.beside, map.path, page_picture_side, about.figure);
  reports.write(compared, std::move(about));
  return compared;
}

Summary AssessCommand::run(Job& job) const {
  const auto summarise = [](const auto& result) {
    Summary summary{.text = report_text(*result)};
    summary.json = report_json(result, summary.lists);
    return summary;
  };
  const MapSpec spec{map, reference.legend, nodata, has_quantities};
  return holds_quantities(spec) ? summarise(compare_quantities(job, *this, spec)) : summarise(compare(job, *this));
}

}  // namespace

std::unique_ptr<Command> make_assess() { return std::make_unique<AssessCommand>(); }

}  // namespace geo::commands
