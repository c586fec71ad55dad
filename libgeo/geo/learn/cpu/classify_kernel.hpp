#pragma once

#include <memory>

#include "geo/core/kernel.hpp"
#include "geo/learn/classification.hpp"
#include "geo/pipeline/chain.hpp"

namespace geo::cpu {

/// Of a tile, if memory allows.
std::size_t best_pixels_for(const Recipe& recipe, const ModelSize& size);

/// The job's model must outlive the kernel.
std::unique_ptr<Kernel> make_kernel(const Classification& job);

/// What that kernel will need with a model of this recipe and size, which need not have been fitted.
class MappingNeeds final : public KernelNeeds {
 public:
  /// `output_bands` are those of the `rules`.
  MappingNeeds(const Recipe& recipe, const ModelSize& size, const std::vector<Band>& scene_bands, const MapRules& rules,
               const std::vector<Band>& output_bands);

  TileNeeds needs() const override;
  Window input_window(const Window& output) const override { return filters_.input_window(output).grown(method_halo_); }

 private:
  Chain<Kernel> filters_;  // before and after the prediction
  std::size_t prediction_bytes_;
  std::size_t best_pixels_;
  int method_halo_;
};

}  // namespace geo::cpu
