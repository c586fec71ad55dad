#include "cuda/predictor.cuh"
#include "cuda/search/search.cuh"

namespace geo::gpu {
namespace {

template <CostMethod M>
__global__ void predict_by_costs(const ClassCosts costs, const Features features, const math::Decider decider) {
  const std::size_t at = thread_index();
  if (at >= features.pixels || !features.valid[at]) return;
  const auto cost_of = [&](int index) {
    return M::template cost<float>(costs.of(index), features[at], costs.features);
  };
  float least = HUGE_VALF;
  int winner = 0;
  for (int index = 0; index < costs.classes; ++index) {
    const float cost = cost_of(index);
    winner = cost < least ? index : winner;
    least = math::lesser(cost, least);
  }
  store_prediction<M>(decider, at, costs, features[at], winner, least, cost_of);
}

template <CostMethod M>
class CostPredictor final : public Predictor {
 public:
  CostPredictor(const Model& model, const Device& device)
      : parameters_(device.keep(model.parameters)), costs_(costs_of<M>(model, parameters_.get())) {}

  void queue(const Features& features, const math::Decider& decider, Stream& stream) const override {
    predict_by_costs<M><<<blocks_for(features.pixels, 256), 256, 0, stream.handle()>>>(costs_, features, decider);
    check_launch();
  }

 private:
  DeviceArray<float> parameters_;
  ClassCosts costs_;
};

class NeighbourPredictor final : public Predictor {
 public:
  NeighbourPredictor(const Classification& job, const Device& device)
      : search_(job.model->samples, job.search_spec(), device),
        classes_(device.keep(job.model->classes)),
        recipe_(job.model->recipe) {}

  int row_width() const override { return search_.width(); }
  std::size_t scratch_bytes_per_pixel() const override { return search_.scratch_bytes_per_pixel(); }

  void queue(const Features& features, const math::Decider& decider, Stream& stream) const override {
    search_.find({.features = features.values,
                  .valid = features.valid,
                  .pixels = features.pixels,
                  .rule = {recipe_.k, recipe_.metric, recipe_.weights, classes_.get()},
                  .decider = decider},
                 stream);
  }

 private:
  Search search_;
  DeviceArray<std::uint16_t> classes_;
  Recipe recipe_;
};

template <CostMethod M>
std::unique_ptr<Predictor> predictor_for(M /*method*/, const Classification& job, const Device& device) {
  return std::make_unique<CostPredictor<M>>(*job.model, device);
}
std::unique_ptr<Predictor> predictor_for(NearestNeighbours /*method*/, const Classification& job,
                                         const Device& device) {
  return std::make_unique<NeighbourPredictor>(job, device);
}
std::unique_ptr<Predictor> predictor_for(RandomForest /*method*/, const Classification& job, const Device& device) {
  return make_forest_predictor(*job.model, device);
}

}  // namespace

std::unique_ptr<Predictor> make_predictor(const Classification& job, const Device& device) {
  return with_method(job.model->recipe, [&](auto method) { return predictor_for(method, job, device); });
}

}  // namespace geo::gpu
