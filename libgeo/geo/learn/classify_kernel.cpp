#include <algorithm>

#include "geo/image/cpu/kernels.hpp"
#include "geo/learn/blend.hpp"
#include "geo/learn/classify_kernel.hpp"
#include "geo/learn/methods.hpp"
#include "geo/pipeline/chain.hpp"

namespace geo::cpu {
namespace {

class ClassifyKernel final : public Kernel {
 public:
  ClassifyKernel(const Classification& job, std::unique_ptr<Predictor> predictor)
      : job_(job),
        scaling_(job.scaling()),
        ids_(job.class_ids()),
        bands_(job.output_bands()),
        predictor_(std::move(predictor)) {}

  TileNeeds needs() const override {
    const Model& model = *job_.model;
    return {.bytes_per_pixel = pixel_bytes(bands_) + blend_bytes_per_pixel(model.recipe, model.legend.size()) +
                               method_of(model.recipe).memory(model.recipe, model.size()).per_pixel};
  }

  Tile run(const Tile& input, const Window& output) const override {
    Tile result(output, types_of(bands_));
    std::ranges::copy(input.valid, result.valid.begin());
    std::vector<void*> planes;
    std::vector<float*> listed;
    for (Plane& plane : result.bands) {
      if (planes.size() >= job_.first_listed_band()) {
        std::ranges::fill(plane.bytes(), 0);
        listed.push_back(plane.as<float>());
      }
      planes.push_back(plane.bytes().data());
    }
    predictor_->score({input, scaling_}, job_.decider(planes, ids_.data(), listed.data()));
    return result;
  }

 private:
  Classification job_;
  Scaling scaling_;
  std::vector<std::int32_t> ids_;
  std::vector<Band> bands_;
  std::unique_ptr<Predictor> predictor_;
};

std::unique_ptr<Kernel> make_chain(const Classification& job, std::unique_ptr<Predictor> predictor) {
  auto chain = std::make_unique<ChainKernel>();
  for (const Filtering& filter : job.filters_before()) chain->add(make_kernel(filter));
  chain->add(std::make_unique<ClassifyKernel>(job, std::move(predictor)));
  for (const Filtering& filter : job.filters_after()) chain->add(make_kernel(filter));
  return chain;
}

}  // namespace

std::unique_ptr<Kernel> make_kernel(const Classification& job) {
  return make_chain(job, make_predictor(*job.model, job.search));
}

std::unique_ptr<Kernel> make_outline_kernel(const Classification& job) { return make_chain(job, nullptr); }

}  // namespace geo::cpu
