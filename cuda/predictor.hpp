#pragma once

#include "cuda/runtime.hpp"
#include "geo/learn/method_list.hpp"
#include "geo/learn/model.hpp"
#include "geo/learn/predictor.hpp"

namespace geo::gpu {

/// The features of a tile. Feature i of pixel n is at n × `pixel_step` + i × `feature_step`.
struct Features {
  float* values;
  std::size_t pixel_step;
  std::size_t feature_step;
  int pixels;
  const std::uint8_t* valid;
  Window window;  ///< empty unless they are an image

  struct Pixel {
    float* first;
    std::size_t step;
    GEO_HOST_DEVICE float& operator[](int feature) const { return first[feature * step]; }
  };
  GEO_HOST_DEVICE Pixel operator[](std::size_t pixel) const { return {values + pixel * pixel_step, feature_step}; }
};

/// A model in device memory.
class Predictor : public geo::Predictor {
 public:
  Predictor(const Model& model, const Device& device) : size_(model.size()), device_(device) {}

  /// If not 0, it wants each pixel's features side by side, and zeros after them up to this many.
  virtual int row_width() const { return 0; }
  virtual std::size_t scratch_bytes_per_pixel() const { return 0; }

  /// Queues kernels that hand the scores of each valid pixel to `decider`.
  virtual void queue(const Features& features, const math::Decider& decider, Stream& stream) const = 0;

  Scores predict(const Matrix& features, bool with_probabilities) const final;

 protected:
  const ModelSize& model_size() const { return size_; }

 private:
  ModelSize size_;
  const Device& device_;
};

std::unique_ptr<Predictor> make_predictor(const Model& model, SearchKind search, const Device& device);

/// `parts` are the predictors of `parts_of(model)`.
std::unique_ptr<Predictor> make_blend(const Model& model, std::vector<std::unique_ptr<Predictor>> parts,
                                      const Device& device);

namespace methods {
#define GEO_DECLARE_PREDICTOR(name) \
  std::unique_ptr<Predictor> name(const Model& model, SearchKind search, const Device& device);
GEO_METHODS(GEO_DECLARE_PREDICTOR)
#undef GEO_DECLARE_PREDICTOR
}  // namespace methods

}  // namespace geo::gpu
