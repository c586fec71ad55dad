#include "geo/learn/automatic/rules.hpp"

#include <numeric>
#include <set>

#include "geo/core/backend.hpp"
#include "geo/core/limits.hpp"
#include "geo/core/parallel.hpp"
#include "geo/learn/methods.hpp"
#include "geo/samples/surroundings.hpp"

namespace geo::automatic {
namespace {

/// With fewer training areas, context learns where they lie rather than what they are.
constexpr std::size_t many_areas = 100;
constexpr std::size_t many_areas_of_plain_scene = 250;
/// A majority filter of this side then does what context would, and has nothing to learn.
constexpr int majority_for_few_areas = 5;
/// With so many samples a network needs no forest beside it, and knn would be slow.
constexpr std::size_t many_samples = 20'000;
constexpr int many_bands = 32;
/// There is one discriminant fewer than there are classes.
constexpr std::size_t classes_for_discriminants = 6;
/// Context is left out if it would give the scene, or the samples, more values than these.
constexpr double most_values_in_scene = 2e10;
constexpr double most_values_in_samples = 2.5e8;

struct Candidate {
  std::string method;
  std::vector<int> context;
  OptionValues options;
};

std::size_t labelled_pixels(const Dataset& samples) {
  const std::vector<std::uint64_t>& counts = samples.classes().labelled;
  return std::max<std::size_t>(samples.features.rows, std::reduce(counts.begin(), counts.end()));
}

/// A scene of one date and few bands. Nearest neighbours do as well there as any method, until the labels are many.
bool is_plain_scene(const ModelSize& size, const Scene* scene) {
  return scene != nullptr && size.periods == 0 && size.features <= many_bands;
}

/// Areas are features or groups. A raster has none, so there they are the small squares that hold samples.
bool has_few_areas(const Dataset& samples, const Scene* scene) {
  constexpr int square_side = 16;
  constexpr std::size_t labelled_one_in = 7;  // of a scene's pixels; so many are enough, however they were drawn
  if (scene && labelled_pixels(samples) * labelled_one_in >= scene->pixels) return false;
  const std::size_t enough = is_plain_scene(samples.size(), scene) ? many_areas_of_plain_scene : many_areas;
  if (samples.origins[0].group >= 0) {
    std::set<int> groups;
    for (const Origin& place : samples.origins) groups.insert(place.group);
    return groups.size() < enough;
  }
  if (!scene) return samples.features.rows < enough;
  const std::size_t squares = rows_by_square(samples.origins, square_side).size();
  const bool cover_much = 4 * squares * square_side * square_side >= scene->pixels;
  return squares < enough && !cover_much;
}

std::vector<Candidate> candidates_for_quantities(const ModelSize& size) {
  std::vector<Candidate> candidates{{"random-forest"}, {"random-forest", {3, 7}}, {"mlp"}, {"knn"}};
  if (size.periods > 0) candidates.insert(candidates.begin() + 1, {"tempcnn"});
  return candidates;
}

std::vector<Candidate> candidates_for_classes(const ModelSize& size, bool few_areas, const Scene* scene) {
  const std::string network = size.periods > 0 ? "tempcnn" : "mlp";
  const std::string pair = network + "+random-forest";
  const std::string three = size.samples < many_samples ? "knn+" + pair : pair;
  const std::vector<int> wide{3, 7, 15, 31};
  if (few_areas && is_plain_scene(size, scene)) return {{"knn"}, {three}};
  if (few_areas) return {{three}, {"knn"}};
  if (size.periods > 0) return {{pair, {5, 15}}, {"mlp+random-forest", {5, 15}}, {"knn"}};
  if (size.features > many_bands) {
    std::vector<Candidate> candidates{{pair, {7, 31}}, {"knn"}};
    const bool has_enough_classes = size.classes >= classes_for_discriminants;
    candidates.insert(candidates.begin() + (has_enough_classes ? 0 : 1), {three, {5, 15, 31}, {{"scale", "lda"}}});
    return candidates;
  }
  if (size.samples >= many_samples) return {{network, wide}, {pair, {5, 15}}};
  return {{pair, {5, 15}}, {pair, wide}, {"knn"}};
}

bool can_afford(const std::vector<int>& context, const ModelSize& size, const Scene& scene) {
  const double features = size.features * (1 + 2 * static_cast<double>(context.size()));
  return features * static_cast<double>(scene.pixels) <= most_values_in_scene &&
         features * static_cast<double>(size.samples) <= most_values_in_samples;
}

Recipe recipe_of(const Candidate& candidate, Recipe asked) {
  asked.method = candidate.method;
  asked.options.insert(candidate.options.begin(), candidate.options.end());
  return asked;
}

}  // namespace

std::vector<Recipe> likely_recipes(const Recipe& asked, const Dataset& samples, const Scene* scene) {
  const ModelSize size = samples.size();
  const bool may_add_context = scene && asked.spatial == Spatial();
  const bool few_areas = !samples.quantities() && has_few_areas(samples, scene);
  const std::vector<Candidate> candidates =
      samples.quantities() ? candidates_for_quantities(size) : candidates_for_classes(size, few_areas, scene);
  std::vector<Recipe> recipes;
  for (const Candidate& candidate : candidates) {
    Recipe recipe = recipe_of(candidate, asked);
    if (may_add_context && can_afford(candidate.context, size, *scene)) recipe.spatial.context = candidate.context;
    if (scene && few_areas && !asked.majority) recipe.majority = majority_for_few_areas;
    if (std::ranges::count(recipes, recipe) == 0) recipes.push_back(recipe);
  }
  return recipes;
}

std::optional<Recipe> worthwhile_unet(const Recipe& asked, const Dataset& samples, const Scene& scene,
                                      const Task& task) {
  constexpr double coarsest_metres = 3;
  constexpr int most_bands_of_picture = 4;
  constexpr std::size_t fewest_labelled_pixels = 500'000;
  constexpr double most_seconds = 600;  // by estimates that allow for a slow CPU
  constexpr int fewest_epochs = 8;

  ModelSize size = samples.size();
  const bool is_fine =
      scene.pixel_metres ? *scene.pixel_metres <= coarsest_metres : size.features <= most_bands_of_picture;
  if (!is_fine || !scene.is_of_one_season || samples.quantities() || size.features > many_bands) return std::nullopt;
  if (labelled_pixels(samples) < fewest_labelled_pixels) return std::nullopt;
  size.labelled_cells = rows_by_square(samples.origins, CellGrid::side).size();
  constexpr std::size_t pixels_near_cell = std::size_t{9} * CellGrid::side * CellGrid::side;
  const std::size_t near_labels = std::min(2 * scene.pixels, size.labelled_cells * pixels_near_cell);
  if (near_labels * size.features > limits::surrounding_values) return std::nullopt;

  Recipe recipe = recipe_of({"unet"}, asked);
  const Method& unet = method_of(recipe);
  const Recipe usual = unet.complete(recipe, size);
  const double training = unet.seconds_to_fit(usual, size);
  if (task.device_for(training).name() != "cpu") return recipe;

  const double mapping = unet.seconds_per_pixel(usual, {}, size) * static_cast<double>(scene.pixels);
  const double share = (most_seconds * thread_count() - mapping) / training;
  const auto epochs = static_cast<int>(std::clamp(share, 0.0, 1.0) * usual.integer("epochs"));
  if (epochs < fewest_epochs) return std::nullopt;
  recipe.options["epochs"] = std::to_string(epochs);
  return recipe;
}

}  // namespace geo::automatic
