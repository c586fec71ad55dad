#include "geo/learn/train.hpp"

#include <algorithm>

#include "geo/core/band_names.hpp"
#include "geo/core/random.hpp"
#include "geo/core/text.hpp"

namespace geo {
namespace {

constexpr std::size_t witness_count = 32;
constexpr std::size_t rows_for_percentiles = 10'000;

ModelBand describe_band(const Samples& samples, const SampleOrigin& origin, int column) {
  std::vector<float> values;
  for (std::size_t row = 0; row < samples.values.rows; row += samples.values.rows / rows_for_percentiles + 1) {
    values.push_back(samples.values.row(row)[column]);
  }
  const auto nth = [&](std::size_t n) {
    std::ranges::nth_element(values, values.begin() + static_cast<std::ptrdiff_t>(n));
    return values[n];
  };
  const Band& band = origin.scene.bands[column];
  const std::size_t tail = values.size() / 100;
  return {band.name, origin.positions[column], band.scale, band.offset, nth(tail), nth(values.size() - 1 - tail)};
}

}  // namespace

Model train(const Samples& samples, const SampleOrigin& origin, const Recipe& recipe, Warnings& warnings) {
  Model model{.recipe = recipe,
              .scene_bands = origin.all_bands,
              .legend = samples.legend,
              .scaling = fit_scaling(samples.values, recipe.scale),
              .classes = samples.classes};
  model.samples = model.scaling.apply(samples.values);

  std::vector<std::string> constant;
  for (int band = 0; band < samples.values.columns; ++band) {
    model.bands.push_back(describe_band(samples, origin, band));
    if (std::ranges::count(model.scaling.rules, band, &math::FeatureRule::band) == 0) {
      constant.push_back(band_label(model.bands.back().name, origin.positions[band]));
    }
  }
  if (!constant.empty()) warnings.add("left out as constant in the samples: {}", join(constant));

  const Affine transform = origin.scene.grid.transform.value_or(Affine{});
  for (std::size_t i = 0; i < witness_count; ++i) {
    const std::size_t row = random_rank(0, i) % samples.values.rows;
    const SamplePlace& place = samples.places[row];
    model.witnesses.push_back({transform({place.col + 0.5, place.row + 0.5}), samples.legend[samples.classes[row]].id});
  }
  return model;
}

}  // namespace geo
