#include "geo/jobs/steps/plots.hpp"

#include "geo/io/vector/clipping.hpp"
#include "geo/io/vector/numbers.hpp"
#include "geo/io/vector/pooling.hpp"
#include "geo/jobs/steps/training.hpp"
#include "geo/samples/gather.hpp"

namespace geo::jobs {
namespace {

/// What a feature covers of the scene.
struct PlotPixels {
  std::optional<Origin> place;  ///< its first pixel; none if it misses the scene
  std::size_t pixels = 0;       ///< the valid ones
  std::vector<double> sums;     ///< of each band
};

/// A plot that is too small to hold a pixel's centre has the pixel at its middle.
void add_runs(const io::Feature& feature, int index, const Window& grid, std::vector<io::Run>& runs) {
  const std::size_t before = runs.size();
  for (const io::Shape& shape : feature.shapes) io::rasterise(shape, grid, index, runs);
  if (runs.size() > before || feature.shapes.empty()) return;
  const auto [low, high] = io::extent_of(feature.shapes[0]);
  io::rasterise({io::Shape::Kind::point, {{Point{(low.x + high.x) / 2, (low.y + high.y) / 2}}}}, grid, index, runs);
}

std::vector<PlotPixels> measure_plots(const RasterSource& scene, const std::vector<io::Run>& runs, std::size_t features,
                                      const Budget& budget) {
  std::vector<PlotPixels> covers(features);
  for (const io::Run& run : runs) {
    if (!covers[run.owner].place)
      covers[run.owner] = {Origin{run.begin, run.row, run.owner}, 0, std::vector<double>(scene.info().bands.size())};
  }
  scan(sampling_scan(scene, nullptr), budget, [&](const Window& window) {
    Tile wanted(window, {});
    std::ranges::fill(wanted.valid, 0);
    io::for_each_run(runs, window,
                     [&](std::size_t first, int length, int) { std::fill_n(&wanted.valid[first], length, 1); });
    if (!any_valid(wanted, window)) return;
    const Tile tile = scene.read_where(wanted);
    io::for_each_run(runs, window, [&](std::size_t first, int length, int owner) {
      for (std::size_t at = first; at < first + length; ++at) {
        if (!tile.valid[at]) continue;
        ++covers[owner].pixels;
        for (std::size_t band = 0; band < tile.bands.size(); ++band)
          covers[owner].sums[band] += tile.bands[band].at(at);
      }
    });
  });
  return covers;
}

}  // namespace

Plots read_plots(Job& job, const OpenScene& scene, const LabelOptions& labels, const Spatial& spatial) {
  for (const std::string& path : labels.paths) {
    if (!io::is_vector_file(path))
      throw InputError("{} is a raster; estimate takes points or polygons whose fields hold the values", path);
  }
  const io::LabelSpec spec = label_spec(job, labels, scene);
  const RasterInfo& info = scene.info();
  const io::PlacedFeatures placed = io::read_onto(spec, info, job.warnings());
  const std::vector<io::Feature>& features = placed.table.features;
  const io::Quantities quantities = io::read_quantities(placed.table, spec, job.warnings());
  std::vector<io::Run> runs;
  for (int index = 0; index < std::ssize(features); ++index) add_runs(features[index], index, info.grid.window(), runs);
  if (runs.empty()) throw InputError("{}", placed.explain_miss());
  std::ranges::sort(runs);

  const auto with_filters = filtered(scene, spatial);
  const RasterSource& source = with_filters ? *with_filters : *scene.raster;
  const std::vector<PlotPixels> covers = measure_plots(source, runs, features.size(), job.budget());
  source.report(job.warnings());

  Plots plots{{.features = Matrix(0, static_cast<int>(source.info().bands.size())),
               .bands = source.info().bands,
               .sources = {{info.name}}},
              quantities.names,
              Matrix(0, quantities.values.columns)};
  Dataset& samples = plots.samples;
  std::size_t outside = 0;
  for (std::size_t index = 0; index < features.size(); ++index) {
    const PlotPixels& cover = covers[index];
    outside += cover.place ? 0 : 1;
    samples.on_nodata += cover.place && cover.pixels == 0 ? 1 : 0;
    if (cover.pixels == 0 || !quantities.is_complete[index]) continue;
    for (const double sum : cover.sums)
      samples.features.values.push_back(math::bounded(sum / static_cast<double>(cover.pixels)));
    samples.origins.push_back(*cover.place);
    plots.values.values.insert(plots.values.values.end(), quantities.values.row(index),
                               quantities.values.row(index + 1));
    plots.ids.push_back(features[index].title());
  }
  if (plots.ids.empty())
    throw InputError("no plot of {} has both its values and a valid pixel of {}", spec.file.name(), info.name);
  samples.features.rows = plots.values.rows = plots.ids.size();
  samples.classes.resize(plots.ids.size());
  samples.legend.set({1});
  if (outside > 0)
    job.warnings().add("{} of {} left out: outside {}, or without a place", counted(outside, "plot"), spec.file.name(),
                       info.name);
  if (samples.on_nodata > 0)
    job.warnings().add("{} of {} left out: on nodata, or masked", counted(samples.on_nodata, "plot"), spec.file.name());
  return plots;
}

}  // namespace geo::jobs
