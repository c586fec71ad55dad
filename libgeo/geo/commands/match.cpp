#include "geo/math/match.hpp"
#include "geo/catalogue/band_names.hpp"
#include "geo/commands/parts.hpp"
#include "geo/image/hits.hpp"
#include "geo/image/matching.hpp"
#include "geo/io/output/vector_writer.hpp"
#include "geo/io/text_file.hpp"
#include "geo/jobs/images/match_template.hpp"
#include "geo/report/preview.hpp"
#include "geo/report/text_table.hpp"
#include "geo/search/choice.hpp"

namespace geo::commands {
namespace {

struct MatchCommand final : Command {
  SceneSpec image;
  std::string output;
  std::string template_file;
  std::vector<int> template_at;
  int angles = 0;
  std::vector<double> scales;
  std::string measure;
  std::size_t top = 0;
  std::optional<double> min_score;
  std::optional<double> min_separation;
  std::string score_map;
  std::string angle_map;
  std::string preview;
  io::RasterFormat format;

  MatchCommand()
      : Command({"match", "Images", "Match a template", "Find objects that look like a template, at any heading",
                 "landsift match airfield.tif --template-at 410 220 32 -o hits.gpkg --preview hits.png"}) {
    add_scene(options, image, "image");
    add_output(output, Kind::vector_output, "The hits, as .gpkg, .shp, .geojson, .csv or another format of GDAL's");
    options.begin_group("Matching");
    options.add("template", template_file, "A square picture of the object; its nodata, mask or alpha hides background")
        .is(Kind::raster)
        .read_as(InputRole::plain)
        .essential();
    options.add("template-at", template_at, "Cut the template from the image, around this pixel")
        .value("COL ROW SIZE")
        .takes(Arity::fixed)
        .range(0, limits::raster_side)
        .essential();
    options.add("angles", angles, "How many headings to try").range(1, 3600).by_default("36").essential();
    options.add("scales", scales, "The sizes to try, as multiples of the template's")
        .value("S")
        .range(0.05, 20)
        .by_default("1");
    options.add("measure", measure, "Mean absolute difference, or correlation, which ignores brightness and contrast")
        .among({"sad", "zncc"})
        .by_default("sad")
        .essential();
    options.add("top", top, "Keep at most this many hits").range(1, 1e7).by_default("100").essential();
    options.add("min-score", min_score, "Keep only hits that score at least this; 1 is a perfect match")
        .value("S")
        .range(-1000, 1)
        .essential();
    options
        .add("min-separation", min_separation,
             "A hit has the best score within this distance; by default half the template's side")
        .value("PIXELS")
        .range(0, 512);
    add_scene_reading(options, image);
    add_encoding(options);
    options.begin_group("Further outputs");
    options.add("score-map", score_map, "Write the best score at each position").is(Kind::raster_output);
    options.add("angle-map", angle_map, "Write the angle that gave it").is(Kind::raster_output);
    options.add("preview", preview, "Write a picture of the image with the hits and their headings")
        .is(Kind::file_output)
        .value("FILE.png")
        .essential();
    add_format(options, format);
    options.need_one_of({"template", "template-at"},
                        fmt::format("give either {} or {}", option("template"), option("template-at")));
  }

  TemplateSource pattern() const {
    if (template_at.empty()) return template_file;
    return TemplateCut{template_at[0], template_at[1], template_at[2]};
  }

  Summary run(Job& job) const override;
};

/// A hit as it is reported, without the digits that a float does not have.
struct ReportedHit {
  int col = 0;
  int row = 0;
  double angle = 0;
  double scale = 0;
  double score = 0;
};

struct MatchResult {
  std::string device;
  std::vector<Hit> hits;       ///< the best first
  std::vector<double> scales;  ///< those that were tried
  StageSeconds stages;

  ReportedHit reported(std::size_t index) const {
    const auto shortest = [](float value) { return parse_number(fmt::format("{}", value)).value(); };
    const Hit& hit = hits[index];
    return {hit.col, hit.row, shortest(hit.angle), scales[hit.scale], shortest(hit.score)};
  }
};

constexpr std::size_t printed_hits = 10;
constexpr std::size_t most_scales = 64;
constexpr int hits_picture_side = 2000;
/// One instruction sums the differences of so many bytes.
constexpr double bytes_per_packed_term = 8;

double match_seconds(const RotatedTemplates& turns, int angles, std::size_t pixels) {
  const auto terms = static_cast<double>(pixels * turns.bands().size()) * turns.size() * turns.size() * angles;
  return terms * seconds_per_term / (turns.packs() ? bytes_per_packed_term : 1);
}

/// The kernel that tries every scale, and where it runs.
struct Matcher {
  std::vector<int> sizes;  ///< of the template at each scale
  const Backend* backend = nullptr;
  std::unique_ptr<Kernel> kernel;

  Matcher(Job& job, const MatchCommand& call, const Pattern& pattern, const RasterInfo& scene) {
    if (call.scales.size() > most_scales) throw UsageError("{} takes at most {} values", option("scales"), most_scales);
    std::vector<RotatedTemplates> scales;
    double cost = 0;
    for (const double factor : call.scales) {
      sizes.push_back(scaled_size(pattern, factor, scene));
      scales.emplace_back(sizes.back() == pattern.size() ? pattern : pattern.resized(sizes.back()), call.angles,
                          call.measure == "sad" ? math::MatchMeasure::sad : math::MatchMeasure::zncc,
                          score_range(pattern, scene.bands), scene.bands);
      cost += match_seconds(scales.back(), call.angles, scene.grid.window().pixels());
    }
    backend = &job.backend_for(cost);
    std::vector<ScaleKernel> kernels;
    kernels.reserve(scales.size());
    for (const RotatedTemplates& turns : scales) kernels.push_back({backend->make_kernel(turns), turns.size()});
    kernel = make_match_kernel(std::move(kernels), call.angles, call.min_separation.value_or(pattern.size() / 2.0));
  }

  /// The middle of the template's square, which for an even size is a pixel's corner.
  Point centre_of(const Hit& hit) const {
    const double shift = sizes[hit.scale] % 2 == 1 ? 0.5 : 0;
    return {hit.col + shift, hit.row + shift};
  }
};

/// The rasters of scores and angles that were asked for.
class ScoreMaps {
 public:
  ScoreMaps(Job& job, const MatchCommand& call) : job_(job), format_(call.format) {
    if (!call.score_map.empty()) paths_[match_score] = job.stage(call.score_map, Job::OutputKind::raster);
    if (!call.angle_map.empty()) paths_[match_angle] = job.stage(call.angle_map, Job::OutputKind::raster);
  }

  std::size_t pixel_bytes() const { return paths_.size() * sizeof(float); }

  void open(const Grid& grid) {
    for (const auto& [band, path] : paths_) {
      const Band stored{band == match_score ? "score" : "angle", PixelType::float32, NAN};
      writers_.try_emplace(band, path, io::RasterLayout{grid, grid.window(), {stored}, to_metadata(job_.settings())},
                           format_);
    }
  }
  void write(const Tile& tile) {
    for (auto& [band, writer] : writers_) writer.write(tile, band);
  }
  void finish() {
    for (auto& [band, writer] : writers_) writer.finish();
  }

 private:
  Job& job_;
  io::RasterFormat format_;
  std::map<MatchBand, std::string> paths_;
  std::map<MatchBand, io::RasterWriter> writers_;
};

void write_hits(const std::string& path, const MatchResult& result, const Matcher& matcher, const Grid& grid) {
  using enum io::Column::Type;
  io::VectorWriter writer(path, {{"col", integer}, {"row", integer}, {"angle", real}, {"scale", real}, {"score", real}},
                          io::Geometries::point, grid);
  for (std::size_t index = 0; index < result.hits.size(); ++index) {
    const ReportedHit hit = result.reported(index);
    writer.add({matcher.centre_of(result.hits[index]),
                {static_cast<double>(hit.col), static_cast<double>(hit.row), hit.angle, hit.scale, hit.score}});
  }
  writer.finish();
}

std::string draw_hits(const RasterSource& scene, const std::vector<Hit>& hits, const Matcher& matcher,
                      const Budget& budget) {
  constexpr std::size_t one_outlier_in = 200;  // what is sought may be small and bright
  SceneThumbnail look(scene.info().grid.window(), hits_picture_side,
                      all_positions(scene.info().bands.size() >= 3 ? 3 : 1));
  look.read(scene, budget);
  const int step = look.step();
  std::vector<Marker> markers;
  markers.reserve(hits.size());
  for (const Hit& hit : hits) {
    const Point centre = matcher.centre_of(hit);
    markers.push_back({{centre.x / step, centre.y / step}, matcher.sizes[hit.scale] / 2.0 / step, hit.angle});
  }
  return draw_markers(look.paint(one_outlier_in), markers);
}

MatchResult find_matches(Job& job, const MatchCommand& call) {
  io::check_vector_format(call.output);
  call.format.check(false);
  const std::string staged = job.stage(call.output);
  ScoreMaps maps(job, call);
  const std::string preview = job.stage_preview(call.preview);

  const OpenScene scene = open_scene(job, call.image);
  const RasterInfo& info = scene.info();
  const Matcher matcher(job, call, read_template(job, call.pattern(), scene, call.image.reading.nodata), info);
  const TileWork work{info, info.grid.window(), *matcher.kernel, maps.pixel_bytes()};
  const std::size_t top = call.top;
  HitList list(top, call.min_score);

  const std::size_t hit_bytes = list.bytes_for(work.region.pixels());
  const std::size_t matching_bytes = hit_bytes + call.format.scratch_bytes(maps.pixel_bytes());
  const std::size_t drawing_bytes =
      hit_bytes + std::min(top, work.region.pixels()) * sizeof(Marker) + picture_bytes(work.region, hits_picture_side);
  MemoryForecast forecast(job.budget());
  forecast.add_stage(tile_bytes(work, job.budget().tile), matching_bytes);
  if (!preview.empty()) forecast.add_stage(SceneThumbnail::scan_of(*scene.raster).bytes(), drawing_bytes);
  forecast.check();

  maps.open(info.grid);
  const auto keep = [&](const Tile& tile) {
    list.add(tile);
    maps.write(tile);
  };
  const StageSeconds stages =
      job.run("matching", *scene.raster, *matcher.kernel, work.region, work.output_bytes, keep, matching_bytes);
  maps.finish();
  job.end_stage();

  MatchResult result{matcher.backend->name(), list.take(), call.scales, stages};
  if (call.min_score && !call.options.is_given("top") && list.found() > result.hits.size()) {
    job.warnings().add("{} reach {}, and the best {} were kept; {} changes that", counted(list.found(), "hit"),
                       option("min-score"), result.hits.size(), option("top"));
  }
  if (!preview.empty())
    io::write_bytes(preview, draw_hits(*scene.raster, result.hits, matcher, job.budget().holding(drawing_bytes)));
  write_hits(staged, result, matcher, info.grid);

  return result;
}

std::string best_hits(const MatchResult& result) {
  if (result.hits.empty()) return "";
  TextRows rows{{"col", "row", "angle", "scale", "score"}};
  for (std::size_t index = 0; index < std::min(result.hits.size(), printed_hits); ++index) {
    const ReportedHit hit = result.reported(index);
    rows.push_back({std::to_string(hit.col), std::to_string(hit.row), fmt::format("{:g}", hit.angle),
                    fmt::format("{:g}", hit.scale), fmt::format("{:.4f}", hit.score)});
  }
  return fmt::format("The best {} of the hits\n{}\n", rows.size() - 1, align_columns(rows, 0));
}

Summary MatchCommand::run(Job& job) const {
  const auto result = std::make_shared<const MatchResult>(find_matches(job, *this));
  Summary summary{.text = best_hits(*result)};
  const Json hits = summary.lists.add(result->hits.size(), [result](std::size_t index) -> Json {
    const ReportedHit hit = result->reported(index);
    return {{"col", hit.col}, {"row", hit.row}, {"angle", hit.angle}, {"scale", hit.scale}, {"score", hit.score}};
  });
  summary.json = {{"device", result->device}, {"hits", hits}, {"output", output}};
  summary.add_stages("match", result->stages);
  summary.end_with(output, counted(result->hits.size(), "hit"));
  summary.device = result->device;
  return summary;
}

}  // namespace

std::unique_ptr<Command> make_match() { return std::make_unique<MatchCommand>(); }

}  // namespace geo::commands
