#include "geo/jobs/sample.hpp"
#include "command.hpp"
#include "geo/commands/summary/summary.hpp"
#include "geo/core/text.hpp"
#include "geo/report/text_table.hpp"
#include "options/inputs.hpp"

namespace landsift::commands::sample {
namespace {

const Option output =
    opt::output(Kind::vector_output, "The points, as .gpkg, .shp, .geojson, .csv or another format of GDAL's");
const Option per_class{
    .name = "per-class",
    .kind = Kind::integer,
    .value_name = "N",
    .help = "Draw this many points from each class; or a number for each, as 50,50,100 or as 50,Water=100",
    .minimum = 1,
    .maximum = 1e6,
    .arity = Arity::list,
    .by_class = true};
const Option count{.name = "count",
                   .kind = Kind::integer,
                   .value_name = "N",
                   .help = "Draw this many in all, in proportion to the classes' sizes but at least two of each",
                   .minimum = 1,
                   .maximum = 1e6};
const Option target_error{.name = "target-error",
                          .kind = Kind::number,
                          .value_name = "E",
                          .help =
                              "Draw enough for this standard error of the overall accuracy, such as 0.01; its 95% "
                              "interval is ± 1.96 times that",
                          .minimum = 0.0005,
                          .maximum = 0.5};
const Option expected_accuracy{
    .name = "expected-accuracy",
    .kind = Kind::number,
    .value_name = "A",
    .help = "The user's accuracy that --target-error reckons with; for each class as in --per-class",
    .fallback = "0.7",
    .minimum = 0.01,
    .maximum = 0.99,
    .arity = Arity::list,
    .by_class = true};
const Option blind{.name = "blind",
                   .help = "Leave out the map's class, so that it cannot sway whoever labels the points"};
const Option uncertain{
    .name = "uncertain",
    .kind = Kind::raster,
    .value_name = "FILE",
    .help = "The map's confidence: take the --count least confident pixels, spread apart, to label for training"};

Summary run_sample(geo::Engine& engine, const Arguments& args) {
  if (!args.given(target_error)) args.refuse({&expected_accuracy}, "needs --target-error");
  const std::string path = args.text(output);
  const jobs::SampleResult result =
      jobs::sample_map(engine, {job_options(args), map_spec(args), path, args.texts(per_class),
                                args.number<std::size_t>(count), args.number<double>(target_error),
                                args.texts(expected_accuracy), args.given(blind), args.text(uncertain)});
  Summary summary{{{"output", path}, {"count", result.points}}};
  geo::TextRows rows{{"id", "class", "pixels", "points"}};
  for (const auto& [land_class, pixels, points] : result.strata) {
    summary.json["classes"].push_back(
        {{"id", land_class.id}, {"name", land_class.label()}, {"pixels", pixels}, {"points", points}});
    rows.push_back({std::to_string(land_class.id), land_class.name, geo::with_commas(static_cast<double>(pixels)),
                    std::to_string(points)});
  }
  const std::string next =
      args.given(uncertain)
          ? "add them to the training labels.\nThey are no probability sample, so they cannot tell the map's accuracy."
          : fmt::format("run\n  landsift assess {} --reference {} --area-adjusted", args.text(opt::map), path);
  summary.text = fmt::format("{}\nWrote {} to {}. Fill in each one's 'reference' with a class's id or name, then {}\n",
                             geo::align_columns(rows, 2), geo::counted(result.points, "point"), path, next);
  return summary;
}

}  // namespace

Command command() {
  return {"sample", "Draw a stratified random sample of a map, or its doubtful pixels, as points to label",
          "landsift sample map.tif --per-class 50 -o points.gpkg",
          Options{&opt::map, &output, &per_class, &count, &target_error, &expected_accuracy, &blind, &uncertain} +
              opt::map_reading,
          run_sample};
}

}  // namespace landsift::commands::sample
