#pragma once

#include "cuda/launch.cuh"
#include "geo/learn/classification.hpp"

namespace geo::gpu {

/// The features of a tile. Feature i of pixel n is at n × `pixel_step` + i × `feature_step`.
struct Features {
  float* values;
  std::size_t pixel_step;
  std::size_t feature_step;
  int pixels;
  const std::uint8_t* valid;

  struct Pixel {
    float* first;
    std::size_t step;
    __device__ float& operator[](int feature) const { return first[feature * step]; }
  };
  __device__ Pixel operator[](std::size_t pixel) const { return {values + pixel * pixel_step, feature_step}; }
};

/// A model in device memory, which turns features into predictions.
class Predictor {
 public:
  virtual ~Predictor() = default;

  /// If not 0, it wants each pixel's features side by side, and zeros after them up to this many.
  virtual int row_width() const { return 0; }
  virtual std::size_t scratch_bytes_per_pixel() const { return 0; }
  virtual void queue(const Features& features, const math::Decider& decider, Stream& stream) const = 0;
};

std::unique_ptr<Predictor> make_predictor(const Classification& job, const Device& device);
std::unique_ptr<Predictor> make_forest_predictor(const Model& model, const Device& device);

}  // namespace geo::gpu
