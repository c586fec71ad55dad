#include "geo/core/text.hpp"
#include "geo/image/hits.hpp"
#include "geo/io/output/point_writer.hpp"
#include "geo/io/text_file.hpp"
#include "geo/pipeline/thumbnail.hpp"
#include "geo/report/preview.hpp"
#include "geo/report/text_table.hpp"
#include "summary.hpp"
#include "template.hpp"

namespace landsift {
namespace {

constexpr std::size_t printed_hits = 10;
constexpr std::size_t most_scales = 64;
constexpr int preview_side = 2000;

const Option image{.name = "image",
                   .kind = Kind::raster,
                   .value_name = "IMAGE",
                   .help = opt::scene.help,
                   .arity = Arity::many,
                   .positional = true,
                   .required = true};
const Option output =
    opt::output(Kind::vector_output, "The hits, as .gpkg, .shp, .geojson, .csv or another format of GDAL's");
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
                 .fallback = "100",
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

/// The kernel of each scale, and where they run.
struct Search {
  std::vector<double> factors;
  std::vector<int> sizes;
  const geo::Backend* backend = nullptr;
  std::unique_ptr<geo::Kernel> kernel;

  Search(Context& context, const geo::Pattern& pattern, const geo::RasterInfo& scene)
      : factors(context.args().numbers(scales)) {
    const Arguments& args = context.args();
    if (factors.size() > most_scales) throw geo::UsageError("--scales takes at most {} values", most_scales);
    const int turns = args.number<int>(angles).value();
    const auto kind = args.text(measure) == "sad" ? geo::math::MatchMeasure::sad : geo::math::MatchMeasure::zncc;
    std::vector<geo::RotatedTemplates> jobs;
    double cost = 0;
    for (const double factor : factors) {
      sizes.push_back(scaled_size(pattern, factor, scene));
      jobs.emplace_back(sizes.back() == pattern.size() ? pattern : pattern.resized(sizes.back()), turns, kind,
                        geo::score_range(pattern, scene.bands), scene.bands);
      cost += core_seconds(jobs.back(), turns, scene.grid.window().pixels());
    }
    backend = &context.devices().choose(cost);
    std::vector<geo::ScaleKernel> kernels;
    kernels.reserve(jobs.size());
    for (const geo::RotatedTemplates& job : jobs) kernels.push_back({backend->make_kernel(job), job.size()});
    kernel = geo::make_match_kernel(std::move(kernels), turns,
                                    args.number<double>(min_separation).value_or(pattern.size() / 2.0));
  }

  /// The middle of the template's square, which for an even size is a pixel's corner.
  geo::Point centre_of(const geo::Hit& hit) const {
    const double shift = sizes[hit.scale] % 2 == 1 ? 0.5 : 0;
    return {hit.col + shift, hit.row + shift};
  }
};

/// Without the digits that a float does not have.
double shortest(float value) { return geo::parse_number(fmt::format("{}", value)).value(); }

Summary write_hits(const std::string& path, const std::vector<geo::Hit>& hits, const Search& search,
                   const geo::Grid& grid) {
  using Type = geo::io::PointLayer::Type;
  geo::io::PointLayer layer{{{"col", Type::integer},
                             {"row", Type::integer},
                             {"angle", Type::real},
                             {"scale", Type::real},
                             {"score", Type::real}}};
  Summary summary{{{"device", search.backend->name()}, {"hits", Json::array()}}};
  geo::TextRows rows{{"col", "row", "angle", "scale", "score"}};
  for (const geo::Hit& hit : hits) {
    const double angle = shortest(hit.angle);
    const double scale = search.factors[hit.scale];
    const double score = shortest(hit.score);
    summary.json["hits"].push_back(
        {{"col", hit.col}, {"row", hit.row}, {"angle", angle}, {"scale", scale}, {"score", score}});
    if (rows.size() > printed_hits) continue;
    rows.push_back({std::to_string(hit.col), std::to_string(hit.row), fmt::format("{:g}", angle),
                    fmt::format("{:g}", scale), fmt::format("{:.4f}", score)});
  }
  layer.count = hits.size();
  layer.record = [&](std::size_t index) -> geo::io::PointLayer::Record {
    const geo::Hit& hit = hits[index];
    return {search.centre_of(hit),
            {static_cast<double>(hit.col), static_cast<double>(hit.row), shortest(hit.angle), search.factors[hit.scale],
             shortest(hit.score)}};
  };
  geo::io::write_points(path, layer, grid);
  if (!hits.empty())
    summary.text = fmt::format("The best {} of the hits\n{}\n", rows.size() - 1, geo::align_columns(rows, 0));
  return summary;
}

std::string draw(const geo::RasterSource& scene, const std::vector<geo::Hit>& hits, const Search& search) {
  const geo::Quicklook look = geo::quicklook(scene, preview_side, {});
  std::vector<geo::Marker> markers;
  for (const geo::Hit& hit : hits) {
    const geo::Point centre = search.centre_of(hit);
    markers.push_back(
        {{centre.x / look.step, centre.y / look.step}, search.sizes[hit.scale] / 2.0 / look.step, hit.angle});
  }
  return geo::draw_markers(look.picture, markers);
}

Summary match(Context& context) {
  const Arguments& args = context.args();
  if (args.given(opt::template_file) == args.given(opt::template_at))
    throw geo::UsageError("give either --template or --template-at");
  geo::io::check_vector_format(args.text(output));
  const geo::io::RasterFormat format = context.raster_format(false);
  const std::string staged = context.stage(args.text(output));
  std::map<geo::MatchBand, std::string> map_paths;
  if (args.given(score_map))
    map_paths[geo::match_score] = context.stage(args.text(score_map), geo::io::Outputs::Kind::raster);
  if (args.given(angle_map))
    map_paths[geo::match_angle] = context.stage(args.text(angle_map), geo::io::Outputs::Kind::raster);
  const std::string preview_path = context.stage_picture(preview);

  const OpenScene scene = open_scene(context, image);
  const geo::RasterInfo& info = scene.raster->info();
  const Search search(context, read_template(context, scene), info);
  std::map<geo::MatchBand, geo::io::RasterWriter> maps;
  for (const auto& [band, path] : map_paths) {
    const geo::Band stored{band == geo::match_score ? "score" : "angle", geo::PixelType::float32, NAN};
    maps.try_emplace(band, path,
                     geo::io::RasterLayout{info.grid, info.grid.window(), {stored}, to_metadata(context.settings())},
                     format);
  }
  geo::HitList list(args.number<std::size_t>(top).value(), args.number<double>(min_score));
  const auto stages = context.run("matching", *scene.raster, *search.kernel, info.grid.window(),
                                  maps.size() * sizeof(float), [&](const geo::Tile& tile) {
                                    list.add(tile);
                                    for (auto& [band, writer] : maps) writer.write(tile, band);
                                  });
  for (auto& [band, writer] : maps) writer.finish();

  const std::vector<geo::Hit> hits = list.take();
  if (args.given(min_score) && !args.given(top) && list.found() > hits.size())
    context.warnings().add("{} reach --min-score, and the best {} were kept; --top changes that",
                           geo::counted(list.found(), "hit"), hits.size());
  if (!preview_path.empty()) geo::io::write_bytes(preview_path, draw(*scene.raster, hits, search));
  Summary summary = write_hits(staged, hits, search, info.grid);
  summary.json["output"] = args.text(output);
  conclude(summary, stages, "match", context.seconds(), geo::counted(hits.size(), "hit"));
  return summary;
}

}  // namespace

Command match_command() {
  return {"match", "Find objects that look like a template, at any heading",
          "landsift match airfield.tif --template-at 410 220 32 -o hits.gpkg --preview hits.png",
          Options{&image, &output, &opt::template_file, &opt::template_at, &angles, &scales, &measure, &top, &min_score,
                  &min_separation} +
              opt::scene_reading + Options{&score_map, &angle_map, &preview, &opt::format, &opt::creation},
          match};
}

}  // namespace landsift
