#include "geo/jobs/change.hpp"

#include "geo/io/output/class_map.hpp"
#include "geo/jobs/label_options.hpp"
#include "geo/jobs/reports/figures.hpp"
#include "geo/jobs/reports/reports.hpp"

namespace geo::jobs {
namespace {

/// The three panels are all painted from the change map, and so show the same land in the same colours.
MapFigure draw_dates(Job& job, const std::string& path, const Transitions& transitions, const std::string& first,
                     const std::string& second) {
  MapFigure figure;
  const MapSpec written{path};
  const Thumbnail thumbnail = add_map(job, *written.open(job), written, page_picture_side, figure);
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

ChangeResult map_change(Job& job, const ChangeOptions& options) {
  MapWriter writer(job, options.output);
  const Reports reports(job, options.reports);
  const auto before = options.before.open(job);
  const auto after = options.after.open(job, &before->info());
  const std::string first = io::read_scene_date(options.before.path);
  const std::string second = io::read_scene_date(options.after.path);
  const bool has_dates = !first.empty() && !second.empty();
  if (has_dates && first > second)
    job.warnings().add("the map before is of {} and the map after of {}; are they the wrong way round?", first, second);

  const Transitions transitions = find_transitions(*before, *after, job.budget().without_refusal(),
                                                   job.engine().begin_task("comparing").progress, job.warnings());
  check_legend(job, options.before.legend, transitions.classes);
  io::RasterLayout layout = map_layout(before->info().grid, transitions.legend);
  if (has_dates) layout.metadata[io::scene_date_key] = first + " and " + second;
  ChangeResult result{writer.write("writing", ChangeSource(*before, *after, transitions), layout)};
  result.change = std::make_shared<Change>(transitions, result.map.census.value());

  ReportContext about{{fmt::format("Change from {} to {}", options.before.path, options.after.path), job.settings()}};
  const auto bracketed = [](const std::string& date) { return date.empty() ? "" : "(" + date + ")"; };
  if (reports.want_pictures())
    about.figure = draw_dates(job, writer.staged(), transitions, bracketed(first), bracketed(second));
  reports.write(result.change, std::move(about));
  result.map.seconds = job.seconds();
  return result;
}

}  // namespace

ChangeResult change(Engine& engine, const ChangeOptions& options) {
  const JobInputs inputs{{options.before.path, options.after.path}, {}, {options.before.legend, options.after.legend}};
  return run_job(engine, "change", options.job, inputs, [&](Job& job) { return map_change(job, options); });
}

}  // namespace geo::jobs
