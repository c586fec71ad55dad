#include "geo/cpu/classify.hpp"

#include <algorithm>

#include "geo/core/parallel.hpp"
#include "geo/cpu/search.hpp"

namespace geo::cpu {
namespace {

Matrix features_of(const Tile& tile, const std::vector<math::FeatureRule>& rules) {
  constexpr std::size_t piece = 2048;
  Matrix features(tile.window.pixels(), static_cast<int>(rules.size()));
  parallel_ranges(features.rows, piece, [&](std::size_t begin, std::size_t end) {
    for (std::size_t column = 0; column < rules.size(); ++column) {
      const math::FeatureRule rule = rules[column];
      float scaled[piece];
      tile.bands[rule.band].visit([&](const auto* stored) {
        for (std::size_t i = 0; i < end - begin; ++i) scaled[i] = rule(stored[begin + i]);
      });
      for (std::size_t i = 0; i < end - begin; ++i) features.row(begin + i)[column] = scaled[i];
    }
  });
  return features;
}

class ClassifyKernel final : public Kernel {
 public:
  explicit ClassifyKernel(const Classification& job)
      : job_(job),
        rules_(job.feature_rules()),
        ids_(job.class_ids()),
        bands_(job.output_bands()),
        search_(make_search(job.model->samples, job.search_spec())) {}

  Appetite appetite() const override {
    return {.bytes_per_pixel = pixel_bytes(bands_) + rules_.size() * sizeof(float) + sizeof(std::uint64_t)};
  }

  Tile run(const Tile& input, const Window& output) const override {
    Tile result(output, types_of(bands_));
    std::ranges::copy(input.valid, result.valid.begin());
    std::vector<void*> planes;
    std::vector<float*> shares;
    for (Plane& plane : result.bands) {
      if (planes.size() >= job_.first_probability()) {
        std::ranges::fill(plane.bytes(), 0);
        shares.push_back(plane.as<float>());
      }
      planes.push_back(plane.bytes().data());
    }
    const math::VerdictPlanes verdicts = job_.verdict_planes(planes, ids_.data(), shares.data());
    const Recipe& recipe = job_.model->recipe;
    const math::Ballot ballot{recipe.k, recipe.metric, recipe.weights, job_.model->classes.data()};
    search_->find(features_of(input, rules_), input.valid.data(),
                  [&](std::size_t pixel, math::Neighbour* nearest) { verdicts.store_vote(pixel, ballot, nearest); });
    return result;
  }

 private:
  Classification job_;
  std::vector<math::FeatureRule> rules_;
  std::vector<std::int32_t> ids_;
  std::vector<Band> bands_;
  std::unique_ptr<Search> search_;
};

}  // namespace

std::unique_ptr<Kernel> make_kernel(const Classification& job) { return std::make_unique<ClassifyKernel>(job); }

}  // namespace geo::cpu
