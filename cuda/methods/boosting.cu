#include "cuda/launch.cuh"
#include "cuda/predictor.hpp"
#include "geo/learn/methods/boosting/boosted_trees.hpp"
#include "geo/math/probabilities.hpp"

namespace geo::gpu {
namespace {

constexpr int boosting_threads = 128;
constexpr int most_staged_features = 96;
/// A tree takes about as long as so many terms of a distance.
constexpr double terms_per_tree = 100;

/// `scratch` has a plane for each output.
template <bool Shared>
__global__ void __launch_bounds__(boosting_threads)
    sum_trees(const BoostedTrees trees, const Features features, int count, std::size_t first, std::size_t end,
              float* scratch, const float* ranges, const math::Decider decider) {
  extern __shared__ float shared[];
  const std::size_t at = first + thread_index();
  if (at >= end || !features.valid[at]) return;
  const math::Strided<float, boosting_threads> near{shared + threadIdx.x};
  for (int i = 0; Shared && i < count; ++i) near[i] = features[at][i];
  const Features::Pixel logits{scratch + (at - first), end - first};
  for (int index = 0; index < trees.outputs; ++index) {
    float sum = 0;
    for (int tree = index * trees.rounds; tree < (index + 1) * trees.rounds; ++tree)
      sum += Shared ? trees.leaf_value(tree, near) : trees.leaf_value(tree, features[at]);
    logits[index] = sum;
  }
  math::store_outputs(decider, at, trees.outputs, logits, ranges);
}

class BoostingPredictor final : public Predictor {
 public:
  BoostingPredictor(const Model& model, const Device& device)
      : Predictor(model, device),
        nodes_(device.keep(model.array<Buffer<std::uint32_t>>("nodes"))),
        ranges_(device.keep(model.ranges())),
        trees_(model, nodes_.get()),
        count_(model.scaling.features()) {}

  std::size_t scratch_bytes_per_pixel() const override { return trees_.outputs * sizeof(float); }

  void queue(const Features& features, const math::Decider& decider, Stream& stream) const override {
    const int step = std::min(pixels_per_launch(terms_per_tree * trees_.trees), features.pixels);
    const auto scratch = stream.allocate<float>(static_cast<std::size_t>(step) * trees_.outputs);
    const std::size_t shared = count_ <= most_staged_features ? count_ * boosting_threads * sizeof(float) : 0;
    const auto kernel = shared > 0 ? sum_trees<true> : sum_trees<false>;
    in_launches(features.pixels, step, stream, [&](int first, int end) {
      kernel<<<blocks_for(end - first, boosting_threads), boosting_threads, shared, stream.handle()>>>(
          trees_, features, count_, first, end, scratch.get(), ranges_.get(), decider);
      check_launch();
    });
  }

 private:
  DeviceArray<std::uint32_t> nodes_;
  DeviceArray<float> ranges_;
  BoostedTrees trees_;
  int count_;
};

}  // namespace

std::unique_ptr<Predictor> methods::boosting(const Model& model, SearchKind /*search*/, const Device& device) {
  return std::make_unique<BoostingPredictor>(model, device);
}

}  // namespace geo::gpu
