#include "training.hpp"

#include "geo/core/text.hpp"
#include "geo/image/cpu/kernels.hpp"
#include "geo/learn/cpu_backend.hpp"
#include "geo/learn/sampling.hpp"
#include "geo/pipeline/chain.hpp"
#include "geo/scene/filtered_source.hpp"
#include "geo/search/choice.hpp"

namespace landsift {

std::unique_ptr<geo::Labels> open_training_labels(Context& context, const OpenScene& scene) {
  return geo::io::open_labels(label_spec(context, context.args().text(opt::labels)), scene.raster->info(),
                              context.warnings());
}

geo::Samples read_samples(const Context& context, const OpenScene& scene, const geo::Labels& labels,
                          const geo::Spatial& spatial, geo::Warnings& warnings) {
  const Arguments& args = context.args();
  const geo::SampleOptions options{args.number<std::size_t>(opt::max_samples),
                                   args.number<std::size_t>(opt::max_per_class), context.seed(), context.budget()};
  if (spatial == geo::Spatial()) return geo::collect_samples(*scene.raster, labels, options, warnings);
  const std::vector<geo::Band>& bands = scene.raster->info().bands;
  auto filters = std::make_unique<geo::ChainKernel>();
  for (const geo::Filtering& filter : spatial.filters(bands)) filters->add(geo::cpu::make_kernel(filter));
  return geo::collect_samples(geo::FilteredSource(*scene.raster, std::move(filters), spatial.bands_after(bands)),
                              labels, options, warnings);
}

std::vector<int> context_windows(const Arguments& args) {
  std::vector<int> windows = args.integers(opt::context);
  std::ranges::sort(windows);
  windows.erase(std::unique(windows.begin(), windows.end()), windows.end());
  if (windows.size() > geo::limits::context_windows)
    throw geo::UsageError("--context takes at most {} windows", geo::limits::context_windows);
  return windows;
}

geo::Recipe given_recipe(const Context& context) {
  const Arguments& args = context.args();
  geo::Recipe recipe{
      args.text(opt::method), {}, {args.number<int>(opt::denoise).value_or(0), context_windows(args)}, context.seed()};
  for (const Option& option : opt::of_methods) {
    if (args.given(option)) recipe.options[option.name] = args.text(option);
  }
  if (recipe.method == "nn") {
    recipe.method = "knn";
    if (geo::parse_number(recipe.options.emplace("k", "1").first->second) != 1)
      throw geo::UsageError("-k is 1 with --method nn; use --method knn");
  }
  geo::method_of(recipe).complete(recipe);
  return recipe;
}

Trained train_model(Context& context, const OpenScene& scene) {
  geo::Recipe recipe = given_recipe(context);
  geo::Samples samples =
      read_samples(context, scene, *open_training_labels(context, scene), recipe.spatial, context.warnings());
  const geo::Method& method = geo::method_of(recipe);
  const std::size_t fewest = method.fewest_samples(method.complete(recipe, samples.values.rows));
  if (samples.values.rows < fewest)
    throw geo::InputError("{} gives only {} samples, fewer than -k {}", context.args().text(opt::labels),
                          samples.values.rows, fewest);
  geo::Model model = geo::train(samples, scene.origin, recipe, context.warnings());
  return {std::move(samples), std::move(model)};
}

geo::SearchChoice choose_search(Context& context, const geo::Recipe& recipe, const JobSize& size) {
  const geo::SearchKind kind =
      geo::choose_search(geo::enum_from<geo::SearchKind>(context.args().text(opt::search)), size.samples);
  if (kind == geo::SearchKind::kdtree) {
    if (context.devices().insists_on_gpu()) throw geo::UsageError("--search kdtree runs on the CPU only");
    return {&geo::cpu::backend(), kind};
  }
  return {&context.devices().choose(core_seconds(recipe, kind, size)), kind};
}

Validation::Validation(Context& context, const geo::Samples& samples) {
  const Arguments& args = context.args();
  folds = geo::make_folds(samples, {args.number<int>(opt::folds).value(), args.number<int>(opt::block), context.seed()},
                          context.warnings());
}

void Validation::test(Context& context, const geo::Samples& samples, const std::vector<geo::Recipe>& recipes) {
  const std::size_t count = samples.values.rows;
  const geo::SearchChoice search = choose_search(
      context,
      std::ranges::max(recipes, {}, [](const geo::Recipe& own) { return geo::method_of(own).fewest_samples(own); }),
      {count, samples.values.columns, samples.legend.size(), count * std::min<std::size_t>(recipes.size(), 4)});
  backend = search.backend;
  std::ranges::move(geo::cross_validate(samples, folds, recipes, search, context.progress("cross-validating")),
                    std::back_inserter(trials));
}

const geo::Trial& Validation::first() const {
  if (!trials.empty()) return trials[0];
  throw geo::InputError("a fold has too few samples to train on; give a smaller -k, or smaller windows");
}

std::string Validation::describe() const {
  const std::string groups =
      folds.block ? fmt::format("{} of {} pixels a side", geo::counted(folds.groups, "block"), *folds.block)
                  : geo::counted(folds.groups, "feature");
  return fmt::format("{} folds of {}", folds.count, groups);
}

}  // namespace landsift
