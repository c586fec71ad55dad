#pragma once

#include <functional>

#include "geo/core/backend.hpp"
#include "geo/learn/classification.hpp"

namespace geo {

/// Models that have each been trained without one fold of the labels, and where those folds lie.
struct HeldOutModels {
  static constexpr int no_fold = -1;
  /// In place of a fold, for what is labelled with a class that its fold's model lacks. It gets no class.
  static constexpr int untestable = -2;

  std::vector<Model> models;
  /// The fold of each pixel of a window. Any thread may call this.
  std::function<std::vector<int>(const Window&)> folds_in;
};

/// What such a kernel takes beside the back end's.
std::size_t held_out_bytes_per_pixel(const std::vector<Band>& inputs, const std::vector<Band>& outputs);

/// As the back end's kernel for `job`, but a pixel that lies in a fold is classified by the model without that fold.
std::unique_ptr<Kernel> make_held_out_kernel(const Classification& job, const HeldOutModels& held_out,
                                             const Backend& backend);

}  // namespace geo
