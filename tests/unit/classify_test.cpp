#include "geo/cpu/classify.hpp"

#include "geo/learn/train.hpp"
#include "support.hpp"

namespace geo::test {
namespace {

math::Verdict vote_of(const std::vector<std::pair<float, std::uint16_t>>& neighbours, math::Weights weights) {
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
  const math::Verdict verdict = vote_of({{0, 1}, {0, 2}, {0, 2}, {0.001F, 1}, {0.001F, 1}}, math::Weights::distance);
  EXPECT_EQ(verdict.winner, 2);
  EXPECT_FLOAT_EQ(verdict.confidence, 2.0F / 3);
}

TEST(Vote, WeighsByInverseDistance) {
  const math::Verdict verdict = vote_of({{1, 0}, {4, 1}, {4, 1}}, math::Weights::distance);
  EXPECT_EQ(verdict.winner, 0);
  EXPECT_FLOAT_EQ(verdict.confidence, 1 / 1.5F);
}

Model model_from(const MemorySource& scene, const Recipe& recipe, ClassId first_id) {
  const Tile& tile = scene.whole();
  Samples samples{.values = Matrix(tile.valid.size(), static_cast<int>(tile.bands.size())),
                  .places = std::vector<SamplePlace>(tile.valid.size())};
  for (std::size_t row = 0; row < samples.values.rows; ++row) {
    for (int band = 0; band < samples.values.columns; ++band)
      samples.values.row(row)[band] = static_cast<float>(tile.bands[band].at(row));
    samples.classes.push_back(row % 5);
  }
  for (ClassId id = first_id; id < first_id + 5; ++id) samples.legend.set({id});
  Warnings unheard;
  return train(samples, {scene.info(), std::vector<int>(tile.bands.size()), 1}, recipe, unheard);
}

using Classify = OnEachDevice;

TEST_P(Classify, GivesTheBaselinesPixelsInEveryOutput) {
  using enum PixelType;
  const std::vector<PixelType> types{uint8, uint16, int16, int32, uint32, int8, float32, float64};
  const MemorySource training(random_tile({50, 40}, types, 9, 0, 1));
  const MemorySource scene(random_tile({67, 45}, types, 11, 4, 2));
  const Recipe plain{5, math::Metric::euclidean, ScaleKind::none, math::Weights::uniform};
  const Recipe wide{70, math::Metric::euclidean};
  for (const auto& [recipe, first_id] : {std::pair(Recipe(), 1), {plain, 300}, {wide, 70000}, {Recipe(), -2}}) {
    const Model model = model_from(training, recipe, first_id);
    Classification job{&model, scene.info().bands, SearchKind::kdtree, true, true, true, 4.5F};
    job.scene_bands[1].scale = 0.7;
    job.scene_bands[1].offset = 0.3;
    const Tile expected = cpu::make_kernel(job)->run(scene.whole(), scene.whole().window);
    for (const SearchKind kind : {SearchKind::packets, SearchKind::brute}) {
      job.search = kind;
      const auto kernel = on_gpu() ? gpu::make_kernel(job, 0) : cpu::make_kernel(job);
      EXPECT_TRUE(same_pixels(kernel->run(scene.whole(), scene.whole().window), expected));
    }
  }
}

TEST_P(Classify, CopesWithATileThatIsAllInvalid) {
  const MemorySource scene(random_tile({40, 3}, {PixelType::uint8}, 9, 1, 1));
  const Model model = model_from(scene, {}, 1);
  const Classification job{&model, scene.info().bands};
  const Tile result =
      (on_gpu() ? gpu::make_kernel(job, 0) : cpu::make_kernel(job))->run(scene.whole(), scene.whole().window);
  EXPECT_EQ(std::ranges::count(result.valid, 0), 120);
}

INSTANTIATE_TEST_SUITE_P(, Classify, all_devices(), device_suffix);

}  // namespace
}  // namespace geo::test
