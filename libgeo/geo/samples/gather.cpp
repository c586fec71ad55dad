#include "geo/samples/gather.hpp"

#include <map>
#include <numeric>

#include "geo/core/limits.hpp"
#include "geo/core/random.hpp"
#include "geo/core/text.hpp"
#include "geo/maps/census.hpp"
#include "geo/samples/plot_means.hpp"
#include "geo/samples/reservoir.hpp"

namespace geo {
namespace {

constexpr std::size_t suspiciously_many_classes = 100;
constexpr std::size_t window_bytes = std::size_t{32} << 20;
/// A GPU decodes quickly only if it has a thousand blocks at once.
constexpr std::size_t pixels_on_device = std::size_t{1} << 22;

/// Calls `visit(labels, scene)` with the tiles of each part of the scene that has labels.
template <class Visit>
void for_each_labelled(const RasterSource& scene, const Labels& labels, const SampleOptions& options, Visit visit) {
  const auto read = [&](const Window& window) -> ScanStep {
    if (!labels.may_touch(window)) return [] {};
    const auto labelled = std::make_shared<const Tile>(labels.read(window));
    if (!any_valid(*labelled, window)) return [] {};
    const auto pixels = std::make_shared<const Tile>(scene.read_where(*labelled));
    return [&visit, labelled, pixels] { visit(*labelled, *pixels); };
  };
  scan_ahead(sampling_scan(scene, &labels), options.budget, read, options.progress);
}

void refuse_too_many(const RasterSource& scene, const Labels& labels, const Budget& budget) {
  std::size_t count = 0;
  for_each_labelled(scene, labels, {.budget = budget}, [&](const Tile& labelled, const Tile& pixels) {
    for (std::size_t i = 0; i < labelled.valid.size(); ++i) count += labelled.valid[i] & pixels.valid[i];
    if (count <= limits::samples) return;
    throw InputError("{} labels more pixels than the limit of {} samples; give {} a number", labels.info().name,
                     with_commas(limits::samples), option("max-samples"));
  });
}

/// Labels that are drawn as features have a second band, with their numbers.
bool is_raster(const Labels& labels) { return labels.info().bands.size() == 1; }

[[noreturn]] void refuse_one_class(const std::string& name, const Legend& legend, const std::string& advice) {
  throw InputError("{} gives samples of only one class, {}; it takes at least two{}", name, legend[0].label(), advice);
}

std::vector<std::string> lost_classes(const Reservoir& reservoir, const Labels& labels, const Legend& sampled) {
  std::vector<std::string> lost;
  for (const auto& [id, count] : reservoir.counts()) {
    if (!sampled.find(id)) lost.push_back(labels.legend().get(id).label());
  }
  // A raster's legend lists values that it does not use; that of features does not.
  for (const LandClass& drawn : is_raster(labels) ? Legend() : labels.legend()) {
    if (!reservoir.counts().contains(drawn.id)) lost.push_back(drawn.label());
  }
  return lost;
}

void warn_of_lost_classes(const std::vector<std::string>& lost, Warnings& warnings) {
  if (!lost.empty())
    warnings.add("{} no samples, and will not be mapped: {:.300}", counted(lost.size(), "class has", "classes have"),
                 join(lost));
}

Dataset gather_pixels(const RasterSource& scene, const Labels& labels, const SampleOptions& options,
                      Warnings& warnings) {
  const std::string& name = labels.info().name;
  if (!options.most && !options.most_per_class && scene.info().grid.window().pixels() > limits::samples)
    refuse_too_many(scene, labels, options.budget);

  SampleOptions bounded = options;
  bounded.most = options.most.value_or(limits::samples + 1);
  Reservoir reservoir(scene.info(), bounded);
  for_each_labelled(scene, labels, options, [&](const Tile& labelled, const Tile& pixels) {
    reservoir.add(labelled, pixels);
    check_class_count(reservoir.counts().size(), labels);
  });
  if (reservoir.counts().empty() && !options.is_one_of_several) throw InputError("{}", labels.explain_miss());

  Dataset samples = reservoir.finish(labels.legend());
  const Legend& legend = samples.classes().legend;
  scene.report(warnings);
  labels.report(warnings);
  samples.zeros = labels.zeros_left_out();
  if (samples.features.rows > limits::samples)
    throw InputError("{} gives more than the limit of {} samples", name, with_commas(limits::samples));
  if (options.is_one_of_several) return samples;
  if (legend.empty()) throw InputError("every pixel that {} labels is nodata or masked in {}", name, scene.info().name);
  if (legend.size() == 1 && options.needs_two_classes) {
    refuse_one_class(
        name, legend,
        is_raster(labels) ? fmt::format("; to make every value a class, give {}", option("label-nodata", "none")) : "");
  }
  if (legend.size() > suspiciously_many_classes && is_raster(labels)) {
    warnings.add("{} has {} classes; is it a continuous raster?", name, legend.size());
  }
  const std::uint64_t labelled = std::reduce(samples.classes().labelled.begin(), samples.classes().labelled.end());
  if (samples.features.rows == options.most && labelled > samples.features.rows) {
    warnings.add_reading("{} of the {} were drawn at random; {} changes that", counted(samples.features.rows, "sample"),
                         counted(labelled, "labelled pixel"), option("max-samples"));
  }
  warn_of_lost_classes(lost_classes(reservoir, labels, legend), warnings);
  return samples;
}

Dataset gather_plots(const RasterSource& scene, const Labels& labels, const SampleOptions& options,
                     Warnings& warnings) {
  if (labels.plots()->runs.empty() && !options.is_one_of_several) throw InputError("{}", labels.explain_miss());
  const Plots& plots = *labels.plots();
  RunSums sums(plots.runs, plots.titles.size(), scene.info().bands.size(), false);
  sum_runs(scene, sums, options, warnings);
  Dataset samples = plot_means(plots, sums, scene.info(), labels.info().name, warnings);
  if (samples.features.rows == 0 && !options.is_one_of_several)
    throw InputError("no plot of {} has both its values and a valid pixel of {}", labels.info().name,
                     scene.info().name);
  return samples;
}

}  // namespace

std::size_t sampling_bytes(const ModelSize& size, std::size_t labelled) {
  const std::size_t meanwhile = size.quantities > 0 ? RunSums::bytes_for(size.samples, size.features, false) +
                                                          size.samples * sizeof(std::optional<Origin>)
                                                    : Reservoir::bytes_for(size.samples, labelled, size.features);
  return meanwhile + Dataset::bytes_for(size);
}

Scan sampling_scan(const RasterSource& scene, const Labels* labels) {
  // Every pixel may be a candidate, which is listed and then appended to a list that grows by doubling.
  const RasterInfo& info = scene.info();
  Scan pass{info, {&scene}, 3 * sizeof(Reservoir::Candidate), window_bytes / (pixel_bytes(info.bands) + 8)};
  if (info.device_bytes > 0) {
    pass.best_pixels = pixels_on_device;
    pass.windows_at_once = tiles_in_flight;
  }
  if (labels) pass.sources.push_back(labels);
  return pass;
}

Dataset gather(const RasterSource& scene, const Labels& labels, const SampleOptions& options, Warnings& warnings) {
  Dataset samples =
      labels.plots() ? gather_plots(scene, labels, options, warnings) : gather_pixels(scene, labels, options, warnings);
  samples.bands = scene.info().bands;
  return samples;
}

void sum_runs(const RasterSource& scene, RunSums& sums, const SampleOptions& options, Warnings& warnings) {
  const auto read = [&](const Window& window) -> ScanStep {
    if (!any_run_in(sums.runs(), window)) return [] {};
    const auto pixels = std::make_shared<const Tile>(scene.read_where(covered_by(sums.runs(), window)));
    return [&sums, pixels] { sums.add(*pixels); };
  };
  // Parcels cover most of a scene, so it pays to read on while one window is summed.
  Scan pass = sampling_scan(scene, nullptr);
  if (!options.budget.is_limit) pass.windows_at_once = tiles_in_flight;
  scan_ahead(pass, options.budget, read, options.progress);
  scene.report(warnings);
}

Dataset draw_pixels(const RasterSource& scene, const SampleOptions& options) {
  Reservoir reservoir(scene.info(), options);
  const auto read = [&](const Window& window) -> ScanStep {
    return [&reservoir, pixels = std::make_shared<const Tile>(scene.read(window))] {
      Tile everywhere(pixels->window, {{PixelType::uint8}});
      std::ranges::fill(everywhere.valid, 1);
      std::ranges::fill(everywhere.bands[0].bytes(), 1);
      reservoir.add(everywhere, *pixels);
    };
  };
  scan_ahead(sampling_scan(scene, nullptr), options.budget, read, options.progress);
  Dataset samples = reservoir.finish({});
  if (samples.classes().legend.empty()) throw InputError("every pixel of {} is nodata or masked", scene.info().name);
  return samples;
}

std::vector<std::size_t> draw_rows(const Classes& classes, const SampleOptions& options, Warnings& warnings) {
  std::vector<std::size_t> rows(classes.indices.size());
  std::iota(rows.begin(), rows.end(), 0);
  if (!options.most_per_class && rows.size() <= options.most.value_or(rows.size())) return rows;
  std::ranges::sort(rows, {}, [&](std::size_t row) { return random_rank(options.seed, row); });
  std::vector<std::size_t> taken(classes.legend.size());
  std::vector<std::size_t> kept;
  for (const std::size_t row : rows) {
    if (kept.size() != options.most && ++taken[classes.indices[row]] <= options.most_per_class.value_or(rows.size()))
      kept.push_back(row);
  }
  if (const auto lost = std::ranges::find(taken, 0U); lost != taken.end()) {
    throw UsageError("{} leaves the class {} no sample; give more, or {}", option("max-samples", kept.size()),
                     classes.legend[lost - taken.begin()].label(), option("max-per-class"));
  }
  if (kept.size() == options.most && kept.size() < rows.size()) {
    warnings.add_reading("{} of the {} were drawn at random; {} changes that", counted(kept.size(), "sample"),
                         counted(rows.size(), "row"), option("max-samples"));
  }
  std::ranges::sort(kept);
  return kept;
}

void keep_drawn(Dataset& samples, const SampleOptions& options, Warnings& warnings) {
  Classes& classes = samples.classes();
  const std::vector<std::size_t> kept = draw_rows(classes, options, warnings);
  Matrix& features = samples.features;
  for (std::size_t row = 0; row < kept.size(); ++row) {
    if (kept[row] != row) std::copy_n(features.row(kept[row]), features.columns, features.row(row));
    classes.indices[row] = classes.indices[kept[row]];
    samples.origins[row] = samples.origins[kept[row]];
  }
  features.keep_first(kept.size());
  classes.indices.resize(kept.size());
  samples.origins.resize(kept.size());
}

void settle_classes(Classes& classes, const Legend& labelled, const std::string& name, const SampleOptions& options,
                    Warnings& warnings) {
  if (classes.legend.size() == 1 && options.needs_two_classes) refuse_one_class(name, classes.legend, "");
  Legend sampled;
  std::vector<std::string> lost;
  for (const LandClass& land_class : labelled) {
    if (classes.legend.find(land_class.id)) {
      sampled.set(land_class);
    } else {
      lost.push_back(land_class.label());
    }
  }
  classes.legend = with_natural_colours(sampled);
  warn_of_lost_classes(lost, warnings);
}

}  // namespace geo
