#include "cuda/launch.cuh"
#include "cuda/predictor.hpp"
#include "geo/learn/methods/svm/machine.hpp"
#include "geo/math/probabilities.hpp"

namespace geo::gpu {
namespace {

constexpr int svm_threads = 128;
/// A launch keeps up to so many decision values.
constexpr int most_sums = 1 << 25;

/// `scratch` has a plane of `end` − `first` values for each class and each pair of them.
__global__ void __launch_bounds__(svm_threads)
    score_by_machines(Machines machines, const Features features, std::size_t first, std::size_t end, float* scratch,
                      const math::Decider decider) {
  const std::size_t at = first + thread_index();
  if (at >= end || !features.valid[at]) return;
  // So that a block's vectors are loaded four at a time.
  machines.blocks = static_cast<const float*>(__builtin_assume_aligned(machines.blocks, block_vectors * sizeof(float)));
  const Features::Pixel logits{scratch + (at - first), end - first};
  const Features::Pixel sums{&logits[machines.classes], end - first};
  machines.decide<float>(features[at], sums);
  for (int index = 0; index < machines.classes; ++index) logits[index] = machines.logit<float>(sums, index);
  math::store_softmax(decider, at, machines.classes, logits);
}

class SvmPredictor final : public Predictor {
 public:
  SvmPredictor(const Model& model, const MachineBlocks& blocks, const Device& device)
      : Predictor(model, device), machines_(blocks.view()), planes_(blocks.classes + pair_count(blocks.classes)) {
    machines_.blocks = arrays_.add(device.keep(blocks.blocks));
    machines_.block_classes = arrays_.add(device.keep(blocks.block_classes));
    machines_.offsets = arrays_.add(device.keep(blocks.offsets));
  }

  std::size_t scratch_bytes_per_pixel() const override { return planes_ * sizeof(float); }

  void queue(const Features& features, const math::Decider& decider, Stream& stream) const override {
    const double terms = (machines_.block_count + 1.0) * block_vectors * (machines_.features + machines_.classes);
    const int step = std::min({pixels_per_launch(4 * terms), most_sums / planes_, features.pixels});
    const auto scratch = stream.allocate<float>(step * planes_);
    in_launches(features.pixels, step, stream, [&](int first, int end) {
      score_by_machines<<<blocks_for(end - first, svm_threads), svm_threads, 0, stream.handle()>>>(
          machines_, features, first, end, scratch.get(), decider);
      check_launch();
    });
  }

 private:
  DeviceArrays arrays_;
  Machines machines_;
  int planes_;
};

}  // namespace

std::unique_ptr<Predictor> methods::svm(const Model& model, SearchKind /*search*/, const Device& device) {
  return std::make_unique<SvmPredictor>(model, MachineBlocks(model), device);
}

}  // namespace geo::gpu
