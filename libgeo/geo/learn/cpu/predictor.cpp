#include "geo/learn/cpu/predictor.hpp"

#include "geo/core/parallel.hpp"
#include "geo/learn/blend.hpp"
#include "geo/learn/methods.hpp"

namespace geo::cpu {
namespace {

constexpr std::size_t pixels_per_task = 8192;

class BlendPredictor final : public Predictor {
 public:
  BlendPredictor(const Model& model, SearchKind search)
      : Predictor(model), weights_(balancing_weights(model.recipe, model.class_sizes)) {
    for (const Model* part : parts_of(model)) parts_.push_back(method_of(part->recipe).make_predictor(*part, search));
  }

  void score(const Features& features, const math::Decider& decider) const override {
    Blend blend{weights_.data(), static_cast<int>(parts_.size()), static_cast<int>(weights_.size()), features.pixels()};
    Buffer<float> planes(blend.plane_count() * blend.pixels, 0);
    blend.planes = planes.data();
    const std::vector<float*> starts = blend.starts();
    for (int part = 0; part < blend.parts; ++part)
      parts_[part]->score(features, blend.part_decider(part, starts.data(), decider));
    parallel_ranges(blend.pixels, pixels_per_task, [&](std::size_t begin, std::size_t end) {
      for (std::size_t at = begin; at < end; ++at) blend.store(decider, at);
    });
  }

 private:
  std::vector<double> weights_;
  std::vector<std::unique_ptr<Predictor>> parts_;
};

}  // namespace

std::unique_ptr<Predictor> make_predictor(const Model& model, SearchKind search) {
  if (is_blended(model.recipe)) return std::make_unique<BlendPredictor>(model, search);
  return method_of(model.recipe).make_predictor(model, search);
}

}  // namespace geo::cpu
