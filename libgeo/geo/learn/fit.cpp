#include "geo/learn/fit.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "geo/catalogue/time_grid.hpp"
#include "geo/core/parallel.hpp"
#include "geo/core/random.hpp"
#include "geo/core/text.hpp"
#include "geo/learn/automatic/choice.hpp"
#include "geo/learn/checks/model_bands.hpp"
#include "geo/learn/methods.hpp"
#include "geo/learn/statistics.hpp"

namespace geo {
namespace {

constexpr std::size_t training_point_count = 32;
constexpr std::size_t rows_for_percentiles = 10'000;

ModelBand describe_band(const Dataset& samples, const TrainingScene& origin, int column) {
  if (samples.features.rows == 0) return to_model_band(origin.scene.bands[column], origin.positions[column], 0, 0);
  std::vector<float> values;
  for (std::size_t row = 0; row < samples.features.rows; row += samples.features.rows / rows_for_percentiles + 1) {
    values.push_back(samples.features.row(row)[column]);
  }
  const auto nth = [&](std::size_t n) {
    std::ranges::nth_element(values, values.begin() + static_cast<std::ptrdiff_t>(n));
    return values[n];
  };
  const std::size_t tail = values.size() / 100;
  return to_model_band(origin.scene.bands[column], origin.positions[column], nth(tail), nth(values.size() - 1 - tail));
}

TrainingMarks marks_of(const Dataset& samples) {
  const Affine& transform = samples.sources[0].transform;
  std::vector<TrainingPoint> points;
  for (std::size_t i = 0; i < training_point_count; ++i) {
    const std::size_t row = random_rank(0, i) % samples.features.rows;
    const Origin& place = samples.origins[row];
    const ClassId id = samples.quantities() ? TrainingMarks::class_of_plots
                                            : samples.classes().legend[samples.classes().indices[row]].id;
    points.push_back({transform({place.col + 0.5, place.row + 0.5}), id});
  }
  const std::uint64_t labelled =
      samples.quantities() ? samples.features.rows
                           : std::reduce(samples.classes().labelled.begin(), samples.classes().labelled.end());
  return TrainingMarks::of(points, std::sqrt(std::abs(transform.determinant())), labelled);
}

void check_suits(const Method::About& method, const Dataset& samples) {
  const bool has_periods = TimeGrid(samples.bands).periods > 0;
  if (method.needs_periods && !has_periods) {
    throw UsageError(
        "tempcnn needs a series of at least {} periods, as {} makes of dated scenes, or columns with names such as "
        "red_t02; for these bands use {}",
        TimeGrid::fewest_periods, option("period"), option("method", "mlp"));
  }
  if (method.needs_surroundings && !samples.surroundings) {
    throw UsageError("unet needs the pixels round each label in one scene, which {} do not have; use {}",
                     samples.from_tables ? "the rows of a table" : "parcels and labels of several seasons",
                     option("method", has_periods ? "tempcnn" : "mlp"));
  }
}

}  // namespace

void check_sample_count(const Recipe& recipe, const Dataset& samples, const std::string& name) {
  const Method& method = method_of(recipe);
  const std::size_t fewest = method.fewest_samples(method.complete(recipe, samples.size()));
  if (samples.features.rows < fewest)
    throw InputError("{} gives only {}, fewer than {}", name, counted(samples.features.rows, "sample"),
                     option("k", fewest));
}

Model fit_model(const Dataset& samples, const Recipe& asked, const Task& task) {
  const Recipe recipe = asked.method == auto_word ? automatic::choose(asked, samples, task) : asked;
  const Method& method = method_of(recipe);
  Model model{.recipe = method.complete(recipe, samples.size())};
  std::span<const std::uint16_t> classes;
  if (const Quantities* quantities = samples.quantities()) {
    check_can_estimate(model.recipe);
    model.quantities = quantities->names;
    model.class_sizes = {samples.features.rows};
  } else {
    classes = samples.classes().indices;
    model.legend = samples.classes().legend;
    model.class_sizes = samples.classes().sizes();
  }
  check_suits(method.about, samples);
  model.scaling = fit_scaling(samples.features, classes, model.recipe.choice<ScaleKind>("scale"));

  for (std::size_t i = 0; method.about.physical && i < samples.bands.size(); ++i) {
    // Relative to the first band's scale, so that bands of one scale and no offset stay as they are.
    model.scaling.rules[i].centre = static_cast<float>(-samples.bands[i].offset / samples.bands[i].scale);
    model.scaling.rules[i].factor = math::bounded(samples.bands[i].scale / std::abs(samples.bands[0].scale));
  }
  method.check_size(model.recipe, model.size());
  method.fit(model, model.scaling.apply(samples.features), samples, task);
  return model;
}

std::size_t fitting_bytes(const Recipe& recipe, const ModelSize& size) {
  const Method& method = method_of(recipe);
  const Recipe whole = method.complete(recipe, size);
  const std::size_t own = method.memory(whole, size).fitting;
  if (whole.choice<ScaleKind>("scale") != ScaleKind::lda) return own;
  const std::size_t statistics = ClassStatistics::bytes_for(size.samples, size.features, size.classes);
  return std::max(own, size.matrix_bytes() + 3 * statistics + covariance_bytes(size.features));
}

Model describe_training(const Dataset& samples, const TrainingScene& origin, Model model) {
  model.scene_bands = origin.all_bands;
  model.product = origin.product;
  model.preparation = origin.preparation;
  model.steps = model.recipe.spatial.on_top_of(origin.steps);
  if (model.recipe.is_of_parcels) model.steps = StepRecord{parcels_step, {}, {model.steps}};
  model.bands.resize(origin.positions.size());
  parallel_each(model.bands.size(),
                [&](std::size_t band) { model.bands[band] = describe_band(samples, origin, static_cast<int>(band)); });
  return model;
}

Model fit(const Dataset& samples, const TrainingScene& origin, const Recipe& recipe, const Task& task) {
  Model model = describe_training(samples, origin, fit_model(samples, recipe, task));
  std::vector<std::string> constant;
  for (int index = 0; const Band& input : model.inputs()) {
    if (std::ranges::count(model.scaling.rules, index++, &math::FeatureRule::band) == 0) constant.push_back(input.name);
  }
  if (!constant.empty()) task.warnings.add("left out as constant in the samples: {}", join(constant));

  if (!samples.from_tables && !recipe.is_of_parcels) model.training_marks = marks_of(samples);
  return model;
}

}  // namespace geo
