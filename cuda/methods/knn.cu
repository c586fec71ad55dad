#include "cuda/predictor.hpp"
#include "cuda/search/search.cuh"
#include "geo/learn/methods/knn/knn.hpp"

namespace geo::gpu {
namespace {

class NeighbourPredictor final : public Predictor {
 public:
  NeighbourPredictor(const Model& model, SearchKind kind, const Device& device)
      : Predictor(model, device),
        search_(model.array<Matrix>("samples"), search_spec(model.recipe, kind), device),
        classes_(device.keep(model.array<Buffer<std::uint16_t>>("classes"))),
        rule_(vote_rule(model.recipe, classes_.get())) {}

  int row_width() const override { return search_.width(); }
  std::size_t scratch_bytes_per_pixel() const override { return search_.scratch_bytes_per_pixel(); }

  void queue(const Features& features, const math::Decider& decider, Stream& stream) const override {
    search_.find({features.values, features.valid, features.pixels, nullptr, rule_, decider}, stream);
  }

 private:
  Search search_;
  DeviceArray<std::uint16_t> classes_;
  math::VoteRule rule_;
};

__global__ void estimate(const math::EstimateRule rule, const Features features, math::Neighbour* neighbours,
                         const math::Decider decider) {
  const std::size_t at = thread_index();
  if (at < features.pixels && features.valid[at])
    rule.store(at, neighbours + at * rule.vote.k, decider.estimates, decider.deviations);
}

class NeighbourEstimator final : public Predictor {
 public:
  NeighbourEstimator(const Model& model, SearchKind kind, const Device& device)
      : Predictor(model, device),
        search_(model.array<Matrix>("samples"), search_spec(model.recipe, kind), device),
        values_(device.keep(model.array<Matrix>("values").values)),
        rule_(estimate_rule(model, values_.get())) {}

  int row_width() const override { return search_.width(); }
  std::size_t scratch_bytes_per_pixel() const override {
    return search_.scratch_bytes_per_pixel() + rule_.vote.k * sizeof(math::Neighbour);
  }

  void queue(const Features& features, const math::Decider& decider, Stream& stream) const override {
    const auto neighbours = stream.allocate<math::Neighbour>(static_cast<std::size_t>(features.pixels) * rule_.vote.k);
    search_.find({features.values, features.valid, features.pixels, neighbours.get()}, stream);
    estimate<<<blocks_for(features.pixels, 256), 256, 0, stream.handle()>>>(rule_, features, neighbours.get(), decider);
    check_launch();
  }

 private:
  Search search_;
  DeviceArray<float> values_;
  math::EstimateRule rule_;
};

}  // namespace

std::unique_ptr<Predictor> methods::knn(const Model& model, SearchKind search, const Device& device) {
  if (!model.quantities.empty()) return std::make_unique<NeighbourEstimator>(model, search, device);
  return std::make_unique<NeighbourPredictor>(model, search, device);
}

}  // namespace geo::gpu
