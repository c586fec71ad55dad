#include <algorithm>

#include "geo/image/cpu/kernels.hpp"
#include "geo/learn/blend.hpp"
#include "geo/learn/cpu/classify_kernel.hpp"
#include "geo/learn/methods.hpp"
#include "geo/pipeline/chain.hpp"

namespace geo::cpu {
namespace {

std::size_t prediction_bytes_per_pixel(const Recipe& recipe, const ModelSize& size,
                                       const std::vector<Band>& output_bands) {
  const std::size_t copies = method_of(recipe).about.needs_surroundings ? 2 : 1;  // with the halo and without
  return copies * pixel_bytes(output_bands) + blend_bytes_per_pixel(recipe, size.classes) +
         method_of(recipe).memory(recipe, size).per_pixel;
}

class ClassifyKernel final : public Kernel {
 public:
  explicit ClassifyKernel(const Classification& job)
      : job_(job),
        scaling_(job.scaling()),
        ids_(job.class_ids()),
        bands_(job.output_bands()),
        predictor_(make_predictor(*job.model, job.search)) {}

  TileNeeds needs() const override {
    const Model& model = *job_.model;
    return {.best_pixels = best_pixels_for(model.recipe, model.size()),
            .bytes_per_pixel = prediction_bytes_per_pixel(model.recipe, model.size(), bands_)};
  }

  Window input_window(const Window& output) const override { return output.grown(job_.method_halo()); }

  Tile run(const Tile& input, const Window& output) const override {
    Tile result(input.window, types_of(bands_));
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
    if (input.window == output) return result;
    Tile without_halo(output, types_of(bands_));
    paste(result, without_halo);
    return without_halo;
  }

 private:
  Classification job_;
  Scaling scaling_;
  std::vector<std::int32_t> ids_;
  std::vector<Band> bands_;
  std::unique_ptr<Predictor> predictor_;
};

}  // namespace

std::size_t best_pixels_for(const Recipe& recipe, const ModelSize& size) {
  // The more pixels are sorted together, the more alike those of a packet are. It pays in a large tree.
  constexpr std::size_t many_samples = 100'000;
  constexpr int few_features = 16;
  const bool sorts_pixels = method_of(recipe).about.searches && size.features <= few_features;
  return TileNeeds().best_pixels * (sorts_pixels && size.samples >= many_samples ? 4 : 1);
}

std::unique_ptr<Kernel> make_kernel(const Classification& job) {
  auto chain = std::make_unique<ChainKernel>();
  for (const Filtering& filter : job.filters_before()) chain->add(make_kernel(filter));
  chain->add(std::make_unique<ClassifyKernel>(job));
  for (const Filtering& filter : job.filters_after()) chain->add(make_kernel(filter));
  return chain;
}

MappingNeeds::MappingNeeds(const Recipe& recipe, const ModelSize& size, const std::vector<Band>& scene_bands,
                           const MapRules& rules, const std::vector<Band>& output_bands)
    : prediction_bytes_(prediction_bytes_per_pixel(recipe, size, output_bands)),
      best_pixels_(best_pixels_for(recipe, size)),
      method_halo_(method_of(recipe).halo(recipe)) {
  for (const Filtering& filter : recipe.spatial.filters(scene_bands)) filters_.add(make_kernel(filter));
  for (const Filtering& filter : rules.filters(output_bands)) filters_.add(make_kernel(filter));
}

TileNeeds MappingNeeds::needs() const {
  TileNeeds all = filters_.needs();
  all.best_pixels = std::max(all.best_pixels, best_pixels_);
  all.bytes_per_pixel += prediction_bytes_;
  return all;
}

}  // namespace geo::cpu
