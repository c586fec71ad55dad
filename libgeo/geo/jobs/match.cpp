#include "geo/jobs/match.hpp"

#include "geo/catalogue/band_names.hpp"
#include "geo/core/text.hpp"
#include "geo/engine/devices.hpp"
#include "geo/image/matching.hpp"
#include "geo/io/output/vector_writer.hpp"
#include "geo/io/text_file.hpp"
#include "geo/jobs/forecast.hpp"
#include "geo/report/preview.hpp"
#include "geo/search/choice.hpp"

namespace geo::jobs {
namespace {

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

  Matcher(Job& job, const MatchOptions& options, const Pattern& pattern, const RasterInfo& scene) {
    if (options.scales.size() > most_scales) throw UsageError("--scales takes at most {} values", most_scales);
    std::vector<RotatedTemplates> scales;
    double cost = 0;
    for (const double factor : options.scales) {
      sizes.push_back(scaled_size(pattern, factor, scene));
      scales.emplace_back(sizes.back() == pattern.size() ? pattern : pattern.resized(sizes.back()), options.angles,
                          options.measure, score_range(pattern, scene.bands), scene.bands);
      cost += match_seconds(scales.back(), options.angles, scene.grid.window().pixels());
    }
    backend = &job.backend_for(cost);
    std::vector<ScaleKernel> kernels;
    kernels.reserve(scales.size());
    for (const RotatedTemplates& turns : scales) kernels.push_back({backend->make_kernel(turns), turns.size()});
    kernel =
        make_match_kernel(std::move(kernels), options.angles, options.min_separation.value_or(pattern.size() / 2.0));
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
  ScoreMaps(Job& job, const MatchOptions& options) : job_(job), format_(options.format) {
    if (!options.score_map.empty()) paths_[match_score] = job.stage(options.score_map, Job::OutputKind::raster);
    if (!options.angle_map.empty()) paths_[match_angle] = job.stage(options.angle_map, Job::OutputKind::raster);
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

MatchResult find_matches(Job& job, const MatchOptions& options) {
  io::check_vector_format(options.output);
  options.format.check(false);
  const std::string staged = job.stage(options.output);
  ScoreMaps maps(job, options);
  const std::string preview = job.stage_preview(options.preview);

  const OpenScene scene = open_scene(job, options.image);
  const RasterInfo& info = scene.info();
  const Matcher matcher(job, options, read_template(job, options.pattern, scene, options.image.reading.nodata), info);
  const TileWork work{info, info.grid.window(), *matcher.kernel, maps.pixel_bytes()};
  const std::size_t top = options.top.value_or(MatchOptions::default_top);
  HitList list(top, options.min_score);

  const std::size_t hit_bytes = list.bytes_for(work.region.pixels());
  const std::size_t matching_bytes = hit_bytes + options.format.scratch_bytes(maps.pixel_bytes());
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

  MatchResult result{matcher.backend->name(), list.take(), options.scales, stages};
  if (options.min_score && !options.top && list.found() > result.hits.size()) {
    job.warnings().add("{} reach --min-score, and the best {} were kept; --top changes that",
                       counted(list.found(), "hit"), result.hits.size());
  }
  if (!preview.empty())
    io::write_bytes(preview, draw_hits(*scene.raster, result.hits, matcher, job.budget().holding(drawing_bytes)));
  write_hits(staged, result, matcher, info.grid);
  result.seconds = job.seconds();
  return result;
}

}  // namespace

ReportedHit MatchResult::reported(std::size_t index) const {
  const auto shortest = [](float value) { return parse_number(fmt::format("{}", value)).value(); };
  const Hit& hit = hits[index];
  return {hit.col, hit.row, shortest(hit.angle), scales[hit.scale], shortest(hit.score)};
}

MatchResult match(Engine& engine, const MatchOptions& options) {
  JobInputs inputs = options.image.inputs();
  if (const auto* file = std::get_if<std::string>(&options.pattern)) inputs.others.push_back(*file);
  return run_job(engine, "match", options.job, inputs, [&](Job& job) { return find_matches(job, options); });
}

}  // namespace geo::jobs
