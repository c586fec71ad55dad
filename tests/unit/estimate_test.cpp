#include <numeric>

#include "geo/core/parallel.hpp"
#include "geo/learn/cpu/classify_kernel.hpp"
#include "geo/learn/file/model_file.hpp"
#include "geo/learn/fit.hpp"
#include "geo/learn/methods.hpp"
#include "geo/learn/methods/random_forest/quantity_split.hpp"
#include "support.hpp"

namespace geo::test {
namespace {

/// Its two quantities follow the first bands, with noise.
Model regressor_of(const MemorySource& scene, const Recipe& recipe) {
  const Tile& tile = scene.whole();
  Dataset plots{.features = Matrix(tile.valid.size(), static_cast<int>(tile.bands.size())),
                .origins = std::vector<Origin>(tile.valid.size()),
                .bands = dated(scene.info().bands)};
  Quantities measured{{"height", "volume"}, Matrix(tile.valid.size(), 2)};
  std::mt19937 random;
  for (std::size_t row = 0; row < plots.features.rows; ++row) {
    float* features = plots.features.row(row);
    for (int band = 0; band < plots.features.columns; ++band)
      features[band] = static_cast<float>(tile.bands[band].at(row));
    measured.values.row(row)[0] = features[0] + static_cast<float>(random() % 99) / 70;
    measured.values.row(row)[1] = 1000 - features[1] * features[2] + static_cast<float>(random() % 9);
  }
  plots.targets = measured;
  Warnings unheard;
  return fit(plots, {scene.info(), std::vector<int>(tile.bands.size()), 1}, recipe, Task::on(cpu::backend(), unheard));
}

using Estimate = OnEachDevice;

TEST_P(Estimate, EveryMethodGivesTheSamePixelsInAnyTilesAndAsAMatrix) {
  for (const int bands : {3, 40, 100}) {
    const std::vector types(bands, PixelType::uint8);
    const MemorySource training(random_tile({30, 20}, types, 9, 0, 1));
    const Tile scene = random_tile({43, 25}, types, 10, 9, 2);
    Matrix rows(scene.valid.size(), bands);
    for (std::size_t i = 0; i < rows.values.size(); ++i) rows.values[i] = scene.bands[i % bands].bytes()[i / bands];

    for (const Method* method : all_methods()) {
      if (!method->about.quantities || (method->about.needs_periods && bands == 3)) continue;
      SCOPED_TRACE(method->about.name);
      const Model model = regressor_of(training, quick_recipe(*method));
      Classification job{
          .model = &model, .scene_bands = training.info().bands, .rules = {.deviations = method->about.deviations}};
      job.search = SearchKind::kdtree;
      const Tile expected = cpu::make_kernel(job)->run(scene, scene.window);
      ASSERT_EQ(expected.bands.size(), method->about.deviations ? 4U : 2U);
      for (const SearchKind kind : {SearchKind::packets, SearchKind::screened, SearchKind::brute}) {
        job.search = kind;
        EXPECT_TRUE(same_pixels(run_in_tiles(*kernel_for(job), scene, scene.window, {32, 13}), expected));
      }
      const Scores scores =
          backend().make_predictor(model, SearchKind::packets)->predict(model.scaling.apply(rows), false);
      for (std::size_t pixel = 0; pixel < rows.rows; ++pixel) {
        if (!scene.valid[pixel]) continue;
        ASSERT_EQ(scores.values.row(1)[pixel], expected.bands[1].at(pixel));
      }
    }
  }
}

TEST(Regressors, AreTheSameOnAnyInstructionSetAndThreads) {
  const MemorySource training(random_tile({30, 20}, {5, PixelType::uint8}, 50, 0, 1));
  for (const Method* method : {&methods::random_forest(), &methods::boosting(), &methods::mlp()}) {
    const auto checksum = [&] { return checksum_of(regressor_of(training, quick_recipe(*method))); };
    const std::uint32_t expected = checksum();
    cpu::use_instruction_set(cpu::instruction_sets().back());
    with_threads(1, [&] { EXPECT_EQ(checksum(), expected) << method->about.name; });
    cpu::use_instruction_set("");
  }
}

/// Of the samples whose ranks are above `low`, and of the others, each about its own mean.
double squared_error_of_split(const NodeSamples& node, std::size_t trial, const std::vector<double>& values, int low) {
  double error = 0;
  for (const bool is_above : {false, true}) {
    std::vector<double> side;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if ((node.ranks[trial][i] > low) == is_above) side.insert(side.end(), node.copies[i], values[i]);
    }
    const double sum = std::reduce(side.begin(), side.end());
    for (const double value : side) error += std::pow(value - sum / static_cast<double>(side.size()), 2);
  }
  return error;
}

TEST(Regressors, AForestFindsTheSplitOfLeastSquaredError) {
  std::mt19937 random(1);
  QuantitySplitSearch search;
  for (const auto& [count, ranks] : {std::pair(5, 4), {20, 1000}, {150, 30}, {150, 100'000}}) {
    NodeSamples node{.ranks = std::vector<Buffer<std::int32_t>>(3), .tried = 3};
    std::vector<double> values;
    for (int i = 0; i < count; ++i) {
      values.push_back(static_cast<double>(random() % 1000));
      node.copies.push_back(static_cast<int>(1 + random() % 3));
      for (auto& trial : node.ranks) trial.push_back(i < 2 ? i : static_cast<int>(random() % ranks));
    }
    node.totals = {std::reduce(node.copies.begin(), node.copies.end())};
    const double mean = std::inner_product(values.begin(), values.end(), node.copies.begin(), 0.0) / node.totals[0];
    std::vector<double> residuals(count);
    for (int i = 0; i < count; ++i) residuals[i] = (values[i] - mean) * node.copies[i];

    double least = HUGE_VAL;
    for (std::size_t trial = 0; trial < node.tried; ++trial) {
      for (const int low : node.ranks[trial]) least = std::min(least, squared_error_of_split(node, trial, values, low));
    }
    const Split split = search.find(node, residuals);
    EXPECT_NEAR(squared_error_of_split(node, split.trial, values, split.low), least, 1e-5);
    EXPECT_NEAR(split.gain, squared_error_of_split(node, 0, values, ranks) - least, 1e-5);
  }
}

INSTANTIATE_TEST_SUITE_P(, Estimate, all_devices(), device_suffix);

}  // namespace
}  // namespace geo::test
