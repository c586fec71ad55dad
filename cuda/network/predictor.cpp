#include "cuda/network/predictor.hpp"

#include "cuda/network/calculator.hpp"
#include "geo/core/cancel.hpp"
#include "geo/learn/methods.hpp"
#include "geo/learn/network/network_method.hpp"
#include "geo/learn/network/predicting.hpp"

namespace geo::gpu {
namespace {

/// Pixels go through the layers in chunks, for which the layers hold up to so many values at once.
constexpr std::size_t chunk_values = std::size_t{1} << 27;

network::LoadedNetwork load(const Model& model, const Device& device) {
  const auto& method = dynamic_cast<const network::NetworkMethod&>(method_of(model.recipe));
  const Device::BorrowedStream stream = device.borrow_stream();
  Calculator calculator(*stream);
  network::LoadedNetwork loaded(method.network_of(model, network::Purpose::predicting), model, calculator);
  stream->wait();
  return loaded;
}

class NetworkPredictor final : public Predictor {
 public:
  NetworkPredictor(const Model& model, const Device& device)
      : Predictor(model, device),
        network_(load(model, device)),
        needs_image_(method_of(model.recipe).about.needs_surroundings) {}

  std::size_t scratch_bytes_per_pixel() const override { return network_.cost().values_at_once * sizeof(float); }

  void queue(const Features& features, const math::Decider& decider, Stream& stream) const override {
    Calculator calculator(stream);
    if (needs_image_)
      return network_.score_image(calculator, rows_of(features, 0, features.pixels), features.window, decider);
    const int chunk = static_cast<int>(chunk_values / network_.cost().values_at_once);
    for (int first = 0; first < features.pixels; first += chunk) {
      throw_if_cancelled();
      network_.score_rows(calculator, rows_of(features, first, std::min(chunk, features.pixels - first)), decider,
                          first);
    }
  }

 private:
  network::Rows rows_of(const Features& features, int first, int count) const {
    return {.values = features[first].first,
            .pitch = static_cast<std::ptrdiff_t>(features.pixel_step),
            .channel_step = static_cast<std::ptrdiff_t>(features.feature_step),
            .mask = const_cast<std::uint8_t*>(features.valid + first),  // which is only read
            .frame = {count},
            .channels = model_size().features};
  }

  network::LoadedNetwork network_;
  bool needs_image_;
};

}  // namespace

std::unique_ptr<Predictor> make_network_predictor(const Model& model, const Device& device) {
  return std::make_unique<NetworkPredictor>(model, device);
}

}  // namespace geo::gpu
