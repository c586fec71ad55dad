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

}  // namespace

std::unique_ptr<Predictor> methods::knn(const Model& model, SearchKind search, const Device& device) {
  return std::make_unique<NeighbourPredictor>(model, search, device);
}

}  // namespace geo::gpu
