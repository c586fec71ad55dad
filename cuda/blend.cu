#include "cuda/launch.cuh"
#include "cuda/predictor.hpp"
#include "geo/learn/blend.hpp"

namespace geo::gpu {
namespace {

__global__ void blend_scores(const Blend blend, const std::uint8_t* valid, const math::Decider decider) {
  const std::size_t at = thread_index();
  if (at < blend.pixels && valid[at]) blend.store(decider, at);
}

class BlendPredictor final : public Predictor {
 public:
  BlendPredictor(const Model& model, std::vector<std::unique_ptr<Predictor>> parts, const Device& device)
      : Predictor(model, device),
        parts_(std::move(parts)),
        weights_(device.keep(balancing_weights(model.recipe, model.class_sizes))),
        classes_(static_cast<int>(model.legend.size())),
        scratch_bytes_(blend_bytes_per_pixel(model.recipe, classes_)) {
    for (const auto& part : parts_) {
      row_width_ = std::max(row_width_, part->row_width());
      scratch_bytes_ += part->scratch_bytes_per_pixel();
    }
  }

  int row_width() const override { return row_width_; }
  std::size_t scratch_bytes_per_pixel() const override { return scratch_bytes_; }

  void queue(const Features& features, const math::Decider& decider, Stream& stream) const override {
    Blend blend{weights_.get(), static_cast<int>(parts_.size()), classes_, static_cast<std::size_t>(features.pixels)};
    const auto planes = stream.allocate_zeros<float>(blend.plane_count() * blend.pixels);
    blend.planes = planes.get();
    const auto starts = stream.upload(blend.starts());
    for (int part = 0; part < blend.parts; ++part)
      parts_[part]->queue(features, blend.part_decider(part, starts.get(), decider), stream);
    blend_scores<<<blocks_for(blend.pixels, 256), 256, 0, stream.handle()>>>(blend, features.valid, decider);
    check_launch();
  }

 private:
  std::vector<std::unique_ptr<Predictor>> parts_;
  DeviceArray<double> weights_;
  int classes_;
  std::size_t scratch_bytes_;
  int row_width_ = 0;
};

}  // namespace

std::unique_ptr<Predictor> make_blend(const Model& model, std::vector<std::unique_ptr<Predictor>> parts,
                                      const Device& device) {
  return std::make_unique<BlendPredictor>(model, std::move(parts), device);
}

}  // namespace geo::gpu
