#include "geo/jobs/match.hpp"
#include "command.hpp"
#include "geo/commands/summary/summary.hpp"
#include "geo/core/text.hpp"
#include "geo/report/text_table.hpp"
#include "options/inputs.hpp"

namespace landsift::commands::match {
namespace {

constexpr std::size_t printed_hits = 10;

const Option image{.name = "image",
                   .kind = Kind::raster,
                   .value_name = "IMAGE",
                   .help = opt::scene.help,
                   .arity = Arity::many,
                   .positional = true};
const Option output =
    opt::output(Kind::vector_output, "The hits, as .gpkg, .shp, .geojson, .csv or another format of GDAL's");
const Option template_file{.name = "template",
                           .kind = Kind::raster,
                           .value_name = "FILE",
                           .help = "A square picture of the object; its nodata, mask or alpha hides background"};
const Option template_at{.name = "template-at",
                         .kind = Kind::integer,
                         .value_name = "COL ROW SIZE",
                         .help = "Cut the template from the image, around this pixel",
                         .minimum = 0,
                         .maximum = geo::limits::raster_side,
                         .arity = Arity::fixed};
const Option angles{.name = "angles",
                    .kind = Kind::integer,
                    .value_name = "N",
                    .help = "How many headings to try",
                    .fallback = "36",
                    .minimum = 1,
                    .maximum = 3600};
const Option scales{.name = "scales",
                    .kind = Kind::number,
                    .value_name = "S",
                    .help = "The sizes to try, as multiples of the template's",
                    .fallback = "1",
                    .minimum = 0.05,
                    .maximum = 20,
                    .arity = Arity::list};
const Option measure{.name = "measure",
                     .kind = Kind::choice,
                     .help = "Mean absolute difference, or correlation, which ignores brightness and contrast",
                     .fallback = "sad",
                     .choices = {"sad", "zncc"}};
const Option top{.name = "top",
                 .kind = Kind::integer,
                 .value_name = "N",
                 .help = "Keep at most this many hits",
                 .fallback = std::to_string(jobs::MatchOptions::default_top),
                 .minimum = 1,
                 .maximum = 1e7};
const Option min_score{.name = "min-score",
                       .kind = Kind::number,
                       .value_name = "S",
                       .help = "Keep only hits that score at least this; 1 is a perfect match",
                       .minimum = -1000,
                       .maximum = 1};
const Option min_separation{
    .name = "min-separation",
    .kind = Kind::number,
    .value_name = "PIXELS",
    .help = "A hit has the best score within this distance; by default half the template's side",
    .minimum = 0,
    .maximum = 512};
const Option score_map{.name = "score-map",
                       .kind = Kind::raster_output,
                       .value_name = "FILE",
                       .help = "Write the best score at each position"};
const Option angle_map{
    .name = "angle-map", .kind = Kind::raster_output, .value_name = "FILE", .help = "Write the angle that gave it"};
const Option preview{.name = "preview",
                     .kind = Kind::file_output,
                     .value_name = "FILE.png",
                     .help = "Write a picture of the image with the hits and their headings"};

jobs::MatchOptions match_options(const Arguments& args) {
  if (args.given(template_file) == args.given(template_at))
    throw geo::UsageError("give either --template or --template-at");
  using enum geo::math::MatchMeasure;
  jobs::MatchOptions options{.job = job_options(args),
                             .image = scene_spec(args, image),
                             .pattern = args.text(template_file),
                             .angles = args.number<int>(angles).value(),
                             .scales = args.numbers(scales),
                             .measure = args.text(measure) == "sad" ? sad : zncc,
                             .min_score = args.number<double>(min_score),
                             .min_separation = args.number<double>(min_separation),
                             .output = args.text(output),
                             .score_map = args.text(score_map),
                             .angle_map = args.text(angle_map),
                             .preview = args.text(preview),
                             .format = raster_format(args)};
  if (const std::vector<int> at = args.integers(template_at); !at.empty())
    options.pattern = jobs::TemplateCut{at[0], at[1], at[2]};
  if (args.given(top)) options.top = args.number<std::size_t>(top);
  return options;
}

std::string best_hits(const jobs::MatchResult& result) {
  if (result.hits.empty()) return "";
  geo::TextRows rows{{"col", "row", "angle", "scale", "score"}};
  for (std::size_t index = 0; index < std::min(result.hits.size(), printed_hits); ++index) {
    const jobs::ReportedHit hit = result.reported(index);
    rows.push_back({std::to_string(hit.col), std::to_string(hit.row), fmt::format("{:g}", hit.angle),
                    fmt::format("{:g}", hit.scale), fmt::format("{:.4f}", hit.score)});
  }
  return fmt::format("The best {} of the hits\n{}\n", rows.size() - 1, geo::align_columns(rows, 0));
}

Summary run_match(geo::Engine& engine, const Arguments& args) {
  const auto result = std::make_shared<const jobs::MatchResult>(jobs::match(engine, match_options(args)));
  Summary summary{.text = best_hits(*result)};
  const Json hits = summary.lists.add(result->hits.size(), [result](std::size_t index) -> Json {
    const jobs::ReportedHit hit = result->reported(index);
    return {{"col", hit.col}, {"row", hit.row}, {"angle", hit.angle}, {"scale", hit.scale}, {"score", hit.score}};
  });
  summary.json = {{"device", result->device}, {"hits", hits}, {"output", args.text(output)}};
  conclude(
      summary, "match",
      {args.text(output), geo::counted(result->hits.size(), "hit"), result->device, result->stages, result->seconds});
  return summary;
}

}  // namespace

Command command() {
  return {"match", "Find objects that look like a template, at any heading",
          "landsift match airfield.tif --template-at 410 220 32 -o hits.gpkg --preview hits.png",
          Options{&image, &output, &template_file, &template_at, &angles, &scales, &measure, &top, &min_score,
                  &min_separation} +
              opt::scene_reading +
              Options{&opt::encoding, &score_map, &angle_map, &preview, &opt::format, &opt::creation},
          run_match};
}

}  // namespace landsift::commands::match
