#include "training.hpp"

#include "cuda/gpu.hpp"
#include "geo/core/text.hpp"
#include "geo/cpu/search.hpp"

namespace landsift {
namespace {

/// With so few, sorting the pixels into packets costs more than it saves.
constexpr std::size_t most_samples_for_brute_force = 64;

template <class Enum>
Enum chosen(const Context& context, const Option& option) {
  return geo::enum_from<Enum>(context.args().text(option)).value();
}

}  // namespace

geo::Samples read_samples(Context& context, const OpenScene& scene) {
  const Arguments& args = context.args();
  const auto labels =
      geo::io::open_labels(label_spec(context, args.text(opt::labels)), scene.raster->info(), context.warnings());
  const geo::SampleOptions options{args.number<std::size_t>(opt::max_samples),
                                   args.number<std::size_t>(opt::max_per_class), context.seed()};
  return geo::collect_samples(*scene.raster, *labels, options, context.warnings());
}

geo::Recipe given_recipe(const Context& context) {
  const Arguments& args = context.args();
  const int k = args.number<int>(opt::k).value();
  const bool nearest_only = args.text(opt::method) == "nn";
  if (nearest_only && k != 1) args.refuse({&opt::k}, "is 1 with --method nn; use --method knn");
  return {nearest_only ? 1 : k, chosen<geo::math::Metric>(context, opt::metric),
          chosen<geo::ScaleKind>(context, opt::scale), chosen<geo::math::Weights>(context, opt::weights)};
}

geo::Model train_model(Context& context, const OpenScene& scene, const geo::Samples& samples) {
  geo::Recipe recipe = given_recipe(context);
  const auto count = static_cast<int>(samples.values.rows);
  if (recipe.k > count && context.args().given(opt::k)) {
    throw geo::InputError("{} gives only {} samples, fewer than -k {}", context.args().text(opt::labels), count,
                          recipe.k);
  }
  recipe.k = std::min(recipe.k, count);
  return geo::train(samples, scene.origin, recipe, context.warnings());
}

SearchChoice choose_search(Context& context, const geo::Recipe& recipe, std::size_t samples, int features,
                           std::size_t pixels) {
  const geo::SearchKind kind =
      geo::enum_from<geo::SearchKind>(context.args().text(opt::search))
          .value_or(samples <= most_samples_for_brute_force ? geo::SearchKind::brute : geo::SearchKind::packets);
  if (kind == geo::SearchKind::kdtree) {
    if (context.devices().insists_on_gpu()) throw geo::UsageError("--search kdtree runs on the CPU only");
    return {kind};
  }
  const double cost = core_seconds_per_pixel({kind, recipe.metric, recipe.k}, samples, features);
  return {kind, context.devices().choose(cost * static_cast<double>(pixels))};
}

std::string Validation::describe() const {
  const std::string groups =
      folds.block ? fmt::format("{} of {} pixels a side", geo::counted(folds.groups, "block"), *folds.block)
                  : geo::counted(folds.groups, "feature");
  return fmt::format("{} folds of {}", folds.count, groups);
}

Validation validate(Context& context, const geo::Samples& samples, const std::vector<geo::Recipe>& recipes) {
  const Arguments& args = context.args();
  const std::size_t count = samples.values.rows;
  Validation validation{
      geo::make_folds(samples, {args.number<int>(opt::folds).value(), args.number<int>(opt::block), context.seed()},
                      context.warnings()),
      choose_search(context, std::ranges::max(recipes, {}, &geo::Recipe::k), count, samples.values.columns,
                    count * std::min<std::size_t>(recipes.size(), 4))};
  const auto make_search = [&](const geo::Matrix& training, geo::math::Metric metric,
                               int k) -> std::unique_ptr<geo::NeighbourSearch> {
    const geo::SearchSpec spec{validation.search.kind, metric, k};
    if (const auto gpu = validation.search.gpu) return geo::gpu::make_search(training, spec, *gpu);
    return geo::cpu::make_search(training, spec);
  };
  validation.trials =
      geo::cross_validate(samples, validation.folds, recipes, make_search, context.progress("cross-validating"));
  return validation;
}

}  // namespace landsift
