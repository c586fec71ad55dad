#include "cuda/launch.cuh"
#include "cuda/predictor.hpp"
#include "geo/learn/methods/svm/machine.hpp"
#include "geo/math/probabilities.hpp"

namespace geo::gpu {
namespace {

constexpr int block_threads = 128;
/// A launch keeps up to so many decision values.
constexpr int most_sums = 1 << 25;

/// `scratch` has a plane of `end` − `first` values for each pair of classes.
__global__ void __launch_bounds__(block_threads)
    score_by_machines(Machines machines, const Features features, std::size_t first, std::size_t end, float* scratch,
                      const math::Decider decider) {
  const std::size_t at = first + thread_index();
  if (at >= end || !features.valid[at]) return;
  // So that a block's vectors are loaded four at a time.
  machines.blocks = static_cast<const float*>(__builtin_assume_aligned(machines.blocks, block_vectors * sizeof(float)));
  const Features::Pixel sums{scratch + (at - first), end - first};
  machines.decide<float>(features[at], sums);
  math::store_likeliest(decider, at, machines.classes,
                        [&](int index) -> double { return machines.odds<float>(sums, index); });
}

class SvmPredictor final : public Predictor {
 public:
  SvmPredictor(const Model& model, const MachineBlocks& blocks, const Device& device)
      : Predictor(model, device), machines_(blocks.view()), pairs_(std::max(pair_count(blocks.classes), 1)) {
    machines_.blocks = arrays_.add(device.keep(blocks.blocks));
    machines_.block_classes = arrays_.add(device.keep(blocks.block_classes));
    machines_.offsets = arrays_.add(device.keep(blocks.offsets));
  }

  std::size_t scratch_bytes_per_pixel() const override { return pairs_ * sizeof(float); }

  void queue(const Features& features, const math::Decider& decider, Stream& stream) const override {
    const double terms = (machines_.block_count + 1.0) * block_vectors * (machines_.features + machines_.classes);
    const int step = std::min({pixels_per_launch(4 * terms), most_sums / pairs_, features.pixels});
    const auto scratch = stream.allocate<float>(step * pairs_);
    in_launches(features.pixels, step, stream, [&](int first, int end) {
      score_by_machines<<<blocks_for(end - first, block_threads), block_threads, 0, stream.handle()>>>(
          machines_, features, first, end, scratch.get(), decider);
      check_launch();
    });
  }

 private:
  DeviceArrays arrays_;
  Machines machines_;
  int pairs_;
};

}  // namespace

std::unique_ptr<Predictor> methods::svm(const Model& model, SearchKind /*search*/, const Device& device) {
  return std::make_unique<SvmPredictor>(model, MachineBlocks(model), device);
}

}  // namespace geo::gpu
