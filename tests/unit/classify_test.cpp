#include <numeric>

#include "geo/core/parallel.hpp"
#include "geo/learn/automatic/rules.hpp"
#include "geo/learn/file/model_file.hpp"
#include "geo/learn/fit.hpp"
#include "geo/learn/methods.hpp"
#include "geo/samples/surroundings.hpp"
#include "support.hpp"

namespace geo::test {
namespace {

math::Prediction vote_of(const std::vector<std::pair<float, std::uint16_t>>& neighbours, math::Weights weights) {
  std::vector<math::Neighbour> keys;
  std::vector<std::uint16_t> classes;
  for (const auto& [distance, index] : neighbours) {
    keys.push_back(math::neighbour_key(distance, classes.size()));
    classes.push_back(index);
  }
  return math::vote({static_cast<int>(keys.size()), math::Metric::manhattan, weights, classes.data()}, keys.data(),
                    [](std::uint32_t, float) {});
}

TEST(Vote, TieGoesToTheClassWithTheNearestNeighbour) {
  EXPECT_EQ(vote_of({{1, 7}, {2, 3}, {3, 3}, {4, 7}}, math::Weights::uniform).winner, 7);
  EXPECT_EQ(vote_of({{2, 7}, {3, 3}, {6, 3}}, math::Weights::distance).winner, 7);
}

TEST(Vote, OnlyNeighboursAtZeroVoteIfThereAreAny) {
  const math::Prediction prediction =
      vote_of({{0, 1}, {0, 2}, {0, 2}, {0.001F, 1}, {0.001F, 1}}, math::Weights::distance);
  EXPECT_EQ(prediction.winner, 2);
  EXPECT_FLOAT_EQ(prediction.confidence, 2.0F / 3);
}

TEST(Vote, WeighsByInverseDistance) {
  const math::Prediction prediction = vote_of({{1, 0}, {4, 1}, {4, 1}}, math::Weights::distance);
  EXPECT_EQ(prediction.winner, 0);
  EXPECT_FLOAT_EQ(prediction.confidence, 1 / 1.5F);
}

Model model_from(const MemorySource& scene, const Recipe& recipe, ClassId first_id,
                 const Backend& device = cpu::backend()) {
  Tile tile = scene.whole();
  for (const Filtering& filter : recipe.spatial.filters(scene.info().bands))
    tile = cpu::make_kernel(filter)->run(tile, tile.window);
  Dataset samples{.features = Matrix(tile.valid.size(), static_cast<int>(tile.bands.size())),
                  .bands = recipe.spatial.bands_after(dated(scene.info().bands))};
  for (std::size_t row = 0; row < samples.features.rows; ++row) {
    for (int band = 0; band < samples.features.columns; ++band)
      samples.features.row(row)[band] = static_cast<float>(tile.bands[band].at(row));
    samples.classes().indices.push_back(row % 5);
    samples.origins.push_back({static_cast<int>(row % tile.window.width), static_cast<int>(row / tile.window.width)});
  }
  if (method_of(recipe).about.needs_surroundings) {
    const MemorySource filtered(tile);
    const auto surroundings = std::make_shared<Surroundings>(filtered.info(), samples.origins);
    surroundings->fill(filtered, {});
    samples.surroundings = surroundings;
  }
  for (ClassId id = first_id; id < first_id + 5; ++id) samples.classes().legend.set({id});
  Warnings unheard;
  return fit(samples, {scene.info(), std::vector<int>(scene.info().bands.size()), 1}, recipe,
             Task::on(device, unheard));
}

using Classify = OnEachDevice;

TEST_P(Classify, GivesTheBaselinesPixelsInEveryOutput) {
  using enum PixelType;
  const std::vector<PixelType> types{uint8, uint16, int16, int32, uint32, int8, float32, float64};
  const MemorySource training(random_tile({50, 40}, types, 9, 0, 1));
  const MemorySource scene(random_tile({67, 45}, types, 11, 4, 2));
  const Recipe plain{"knn", {{"k", "5"}, {"metric", "euclidean"}, {"scale", "none"}, {"weights", "uniform"}}};
  const Recipe wide{"knn", {{"k", "70"}, {"metric", "euclidean"}}};
  for (const auto& [recipe, first_id] : {std::pair(Recipe(), 1), {plain, 300}, {wide, 70000}, {Recipe(), -2}}) {
    const Model model = model_from(training, recipe, first_id);
    Classification job{&model,
                       scene.info().bands,
                       {.confidence = true, .distance = true, .probabilities = true, .reject_distance = 4.5F},
                       SearchKind::kdtree};
    job.scene_bands[1].scale = 0.7;
    job.scene_bands[1].offset = 0.3;
    const Tile expected = cpu::make_kernel(job)->run(scene.whole(), scene.whole().window);
    for (const SearchKind kind : {SearchKind::packets, SearchKind::screened, SearchKind::brute}) {
      job.search = kind;
      EXPECT_TRUE(same_pixels(kernel_for(job)->run(scene.whole(), scene.whole().window), expected));
    }
  }
}

TEST_P(Classify, EveryMethodGivesTheSamePixelsInAnyTiles) {
  const MemorySource training(random_tile({30, 20}, all_types, 9, 0, 1));
  const MemorySource scene(random_tile({43, 25}, all_types, 10, 9, 2));
  const Window& whole = scene.whole().window;
  for (const Method* each : all_methods()) {
    const Method::About& method = each->about;
    for (const auto& [scale, spatial] : {std::pair(ScaleKind::standard, Spatial()),
                                         {ScaleKind::lda, {3, {3, 5}}},
                                         {ScaleKind::none, {0, {3, 5, 7, 9}}}}) {
      Recipe recipe = quick_recipe(*each);
      recipe.options["scale"] = enum_name(scale);
      recipe.spatial = spatial;
      cpu::use_instruction_set("");
      const Model model = model_from(training, recipe, 1);
      cpu::use_instruction_set(on_gpu() ? "" : GetParam());
      const Classification plain{.model = &model, .scene_bands = scene.info().bands, .rules = {.majority = 3}};
      const Classification full{&model,
                                scene.info().bands,
                                {.confidence = method.probabilities,
                                 .distance = method.distance && !method.abstains,
                                 .probabilities = method.probabilities,
                                 .reject_distance = 3.5F,
                                 .min_confidence = 0.25F}};
      for (const Classification& job : {plain, full}) {
        const Tile actual = run_in_tiles(*kernel_for(job), scene.whole(), whole, {32, 13});
        cpu::use_instruction_set(cpu::instruction_sets().back());
        EXPECT_TRUE(same_pixels(actual, cpu::make_kernel(job)->run(scene.whole(), whole))) << method.name;
        cpu::use_instruction_set(on_gpu() ? "" : GetParam());
      }
    }
  }
}

TEST_P(Classify, PredictingAMatrixGivesTheClassesAndProbabilitiesOfTheMap) {
  const MemorySource training(random_tile({30, 20}, {6, PixelType::uint8}, 9, 0, 1));
  const Tile scene = random_tile({43, 25}, {6, PixelType::uint8}, 10, 0, 2);
  Matrix values(scene.valid.size(), 6);
  for (std::size_t i = 0; i < values.values.size(); ++i) values.values[i] = scene.bands[i % 6].bytes()[i / 6];

  for (const Method* method : all_methods()) {
    if (method->about.needs_surroundings) continue;
    const Model model = model_from(training, quick_recipe(*method), 1);
    const bool shares = method->about.probabilities;
    const Classification job{.model = &model, .scene_bands = training.info().bands, .rules = {.probabilities = shares}};
    const Tile map = cpu::make_kernel(job)->run(scene, scene.window);
    const Scores scores =
        backend().make_predictor(model, SearchKind::packets)->predict(model.scaling.apply(values), shares);
    ASSERT_EQ(scores.values.rows, shares ? 5U : 0U);
    for (std::size_t row = 0; row < values.rows; ++row) {
      const std::uint16_t best = scores.best[row];
      ASSERT_EQ(best == math::no_class ? job.coding().unclassified : model.legend[best].id, map.bands[0].at(row))
          << method->about.name;
      for (std::size_t index = 0; index < scores.values.rows; ++index)
        ASSERT_EQ(scores.values.row(index)[row], map.bands[1 + index].at(row)) << method->about.name;
    }
  }
}

TEST_P(Classify, BlendsToTheWeightedMeanOfTheMethodsProbabilities) {
  const MemorySource training(random_tile({31, 3}, {20, PixelType::uint8}, 9, 0, 1));  // classes of 18 and of 19
  const Tile scene = random_tile({43, 25}, {20, PixelType::uint8}, 10, 9, 2);
  const auto map_of = [&](const Recipe& recipe, const Backend& device) {
    const Model model = model_from(training, recipe, 1);
    return device
        .make_kernel(
            Classification{.model = &model, .scene_bands = training.info().bands, .rules = {.probabilities = true}})
        ->run(scene, scene.window);
  };
  Recipe joined = quick_recipe(method_of({"random-forest+knn+mlp+svm+boosting+mahalanobis"}));
  joined.options["balance"] = "0.7";
  const Tile actual = map_of(joined, backend());
  EXPECT_TRUE(same_pixels(actual, map_of(joined, cpu::backend())));
  std::vector<Tile> parts;
  for (const std::string& name : joined.method_names())
    parts.push_back(map_of(quick_recipe(method_of({name})), cpu::backend()));
  for (std::size_t pixel = 0; pixel < scene.valid.size(); ++pixel) {
    if (!scene.valid[pixel]) continue;
    std::array<double, 5> odds{};
    for (int index = 0; index < 5; ++index) {
      for (const Tile& part : parts)
        odds[index] += part.bands[1 + index].at(pixel) / std::pow(index < 3 ? 19 : 18, 0.7);
    }
    ASSERT_EQ(actual.bands[0].at(pixel), 1 + std::ranges::max_element(odds) - odds.begin());
    for (int index = 0; index < 5; ++index)
      ASSERT_NEAR(actual.bands[1 + index].at(pixel), odds[index] / std::reduce(odds.begin(), odds.end()), 1e-6);
  }
}

TEST_P(Classify, TrainsOneModelOnAnyDeviceAndThreads) {
  const MemorySource training(random_tile({30, 20}, {7, PixelType::uint8}, 50, 0, 1));
  const bool is_slow = !on_gpu() && !GetParam().starts_with("AVX");  // without fused multiply-adds
  for (const Method* method :
       {&methods::mlp(), &methods::tempcnn(), &methods::unet(), &methods::boosting(), &methods::svm()}) {
    if (is_slow && method == &methods::unet()) continue;
    cpu::use_instruction_set(on_gpu() ? "" : GetParam());
    const std::uint32_t own = checksum_of(model_from(training, quick_recipe(*method), 1, backend()));
    cpu::use_instruction_set("");
    with_threads(
        1, [&] { EXPECT_EQ(own, checksum_of(model_from(training, quick_recipe(*method), 1))) << method->about.name; });
  }
}

TEST_P(Classify, AUNetLeavesNoSeams) {
  const MemorySource training(random_tile({20, 12}, {3, PixelType::uint8}, 50, 0, 1));
  Tile scene = random_tile({150, 21}, {3, PixelType::uint8}, 50, 20, 2);
  for (int row = 3; row < 21; ++row) std::fill_n(&scene.valid[scene.window.offset(61, row)], 19, 0);
  cpu::use_instruction_set("");
  for (const char* widths : {"16", "16,16,16,16"}) {
    const Model model = model_from(training, {"unet", {{"widths", widths}, {"epochs", "1"}}}, 1);
    const Classification job{&model, training.info().bands, {.probabilities = true}};
    const Tile expected = cpu::make_kernel(job)->run(scene, scene.window);
    cpu::use_instruction_set(on_gpu() ? "" : GetParam());
    EXPECT_TRUE(same_pixels(run_in_tiles(*kernel_for(job), scene, scene.window, {19, 13}), expected));
    cpu::use_instruction_set("");
  }
}

TEST(Auto, TakesAUNetOnlyWhereItPaysAndTheCpuCanFinish) {
  constexpr int side = 1024;
  Dataset samples{.features = Matrix(std::size_t{side} * side, 4)};
  for (int pixel = 0; pixel < side * side; ++pixel) samples.origins.push_back({pixel % side, pixel / side});
  samples.classes().legend = Legend({{1}, {2}});
  Warnings unheard;
  const auto unet_for = [&](std::size_t pixels, double metres) {
    return automatic::worthwhile_unet({"auto"}, samples, {pixels, metres}, Task::on(cpu::backend(), unheard));
  };
  with_threads(1, [&] {
    const int epochs = unet_for(samples.features.rows, 0.6).value().integer("epochs");
    EXPECT_GT(epochs, 8);
    EXPECT_LT(epochs, 80);
    EXPECT_FALSE(unet_for(samples.features.rows, 10));
    EXPECT_FALSE(unet_for(std::size_t{40'000} * 40'000, 0.6));
    samples.features.keep_first(10'000);
    samples.origins.resize(10'000);
    EXPECT_FALSE(unet_for(std::size_t{side} * side, 0.6));
  });
}

TEST(Methods, CompleteARecipeAndRefuseWhatTheyDoNotTake) {
  const Method& knn = methods::knn();
  const OptionValues expected{
      {"balance", "0"}, {"k", "4"}, {"metric", "euclidean"}, {"scale", "standard"}, {"weights", "distance"}};
  EXPECT_EQ(knn.complete({"knn", {{"metric", "Euclidean"}}}, {24, 5, 3}).options, expected);
  EXPECT_EQ(knn.complete({"knn", {{"k", "7.0"}}}, {24, 5, 3}).options.at("k"), "7");
  for (const OptionValues& wrong : {OptionValues{{"k", "0"}}, {{"k", "1.5"}}, {{"metric", "x"}}, {{"trees", "9"}}})
    EXPECT_THROW(knn.complete({"knn", wrong}), UsageError);
}

TEST_P(Classify, AForestThatStopsEarlyGivesTheMapOfAllItsTrees) {
  const MemorySource scene(random_tile({60, 30}, {3, PixelType::uint8}, 200, 0, 3));
  const Model model = model_from(scene, {.method = "random-forest"}, 1);
  const Window& whole = scene.whole().window;
  Tile counted =
      kernel_for(Classification{.model = &model, .scene_bands = scene.info().bands, .rules = {.confidence = true}})
          ->run(scene.whole(), whole);
  counted.bands.pop_back();
  EXPECT_TRUE(same_pixels(kernel_for(Classification{&model, scene.info().bands})->run(scene.whole(), whole), counted));
}

TEST(PortableFunctions, AgreeWithTheLibrary) {
  for (int step = 0; step < 1000; ++step) {
    EXPECT_NEAR(math::exp_of_negative(step / 20.0) / std::exp(step / -20.0), 1, 1e-8);
    const double angle = step * 0.00314;
    EXPECT_NEAR(math::angle_of(static_cast<float>(7 * std::cos(angle)), static_cast<float>(7 * std::sin(angle))), angle,
                1e-6);
  }
}

TEST_P(Classify, CopesWithATileThatIsAllInvalid) {
  const MemorySource scene(random_tile({40, 3}, {PixelType::uint8}, 9, 1, 1));
  const Model model = model_from(scene, {}, 1);
  const Classification job{&model, scene.info().bands};
  const Tile result = kernel_for(job)->run(scene.whole(), scene.whole().window);
  EXPECT_EQ(std::ranges::count(result.valid, 0), 120);
}

INSTANTIATE_TEST_SUITE_P(, Classify, all_devices(), device_suffix);

}  // namespace
}  // namespace geo::test
