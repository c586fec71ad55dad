#include "geo/commands/parts.hpp"
#include "geo/io/output/class_map.hpp"
#include "geo/report/change_report.hpp"

namespace geo::commands {
namespace {

struct ChangeCommand final : Command {
  MapSpec before_spec;
  MapSpec after_spec;
  RasterOutput output;
  Words report_paths;

  ChangeCommand()
      : Command({"change", "Maps", "Change between two maps", "Map and measure what has changed between two maps",
                 "landsift change 2018.tif 2024.tif -o change.tif --report change.html"}) {
    options.add("before", before_spec.path, "The earlier map, whose grid the result has")
        .is(Kind::raster)
        .positional("BEFORE")
        .required();
    options.add("after", after_spec.path, "The later map, in any CRS; its classes are matched by name, or else by id")
        .is(Kind::raster)
        .positional("AFTER")
        .required();
    add_output(output.path, Kind::raster_output, "The map with a class for each pair of before and after");
    add_report(options, report_paths);
    add_map_reading(options, before_spec);
    add_format(options, output.format);
  }

  void check() override { after_spec = {after_spec.path, before_spec.legend, before_spec.nodata}; }

  Summary run(Job& job) const override;
};

/// The three panels are all painted from the change map, and so show the same land in the same colours.
MapFigure draw_dates(Job& job, const std::string& path, const Transitions& transitions, const std::string& first,
                     const std::string& second) {
  MapFigure figure;
  const MapSpec written{path};
  const Thumbnail thumbnail = add_map_panel(job, *written.open(job), written, page_picture_side, figure);
  Legend before;
  Legend after;
  for (const auto& [id, pair] : transitions.pairs) {
    before.set({id, "", transitions.classes.get(pair.first).shade()});
    after.set({id, "", transitions.classes.get(pair.second).shade()});
  }
  figure.panels = {{trim("Before " + first), thumbnail.paint(before)},
                   {trim("After " + second), thumbnail.paint(after)},
                   {"What stayed is pale, and what changed has the colour of its new class", figure.panels[0].picture}};
  return figure;
}

Summary ChangeCommand::run(Job& job) const {
  MapWriter writer(job, output);
  const Reports reports(job, report_paths);
  const auto before = before_spec.open(job);
  const auto after = after_spec.open(job, &before->info());
  const std::string first = io::read_scene_date(before_spec.path);
  const std::string second = io::read_scene_date(after_spec.path);
  const bool has_dates = !first.empty() && !second.empty();
  if (has_dates && first > second)
    job.warnings().add("the map before is of {} and the map after of {}; are they the wrong way round?", first, second);

  const Transitions transitions = find_transitions(*before, *after, job.budget().without_refusal(),
                                                   job.engine().begin_task("comparing").progress, job.warnings());
  check_legend(job, before_spec.legend, transitions.classes);
  io::RasterLayout layout = map_layout(before->info().grid, transitions.legend);
  if (has_dates) layout.metadata[io::scene_date_key] = first + " and " + second;
  const RasterResult written = writer.write("writing", ChangeSource(*before, *after, transitions), layout);
  const auto change = std::make_shared<const Change>(transitions, written.census.value());

  ReportContext about{{fmt::format("Change from {} to {}", before_spec.path, after_spec.path), job.settings()}};
  const auto bracketed = [](const std::string& date) { return date.empty() ? "" : "(" + date + ")"; };
  if (reports.want_pictures())
    about.figure = draw_dates(job, writer.staged(), transitions, bracketed(first), bracketed(second));
  reports.write(change, std::move(about));

  Summary summary = summarise_raster(output.path, written, counted(change->legend.size(), "class", "classes"));
  summary.json.update(report_json(change, summary.lists));
  summary.text = report_text(*change) + '\n';
  return summary;
}

}  // namespace

std::unique_ptr<Command> make_change() { return std::make_unique<ChangeCommand>(); }

}  // namespace geo::commands
