#include "geo/learn/network/predicting.hpp"

#include "geo/core/error.hpp"

namespace geo::network {
namespace {

constexpr int effort_of_deciding = 16;

}  // namespace

LoadedNetwork::LoadedNetwork(Network network, const Model& model, Calculator& calculator)
    : network_(std::move(network)),
      weights_(calculator.upload(network_.load(model))),
      ranges_(calculator.upload(model.ranges())) {}

void LoadedNetwork::score_rows(Calculator& calculator, const Rows& features, const math::Decider& decider,
                               std::size_t first) const {
  const int pixels = features.frame.rows();
  Pass pass{calculator, weights_.get()};
  const Tensor outputs = network_.forward(pass, {features});
  calculator.run({pixels, 1, effort_of_deciding},
                 Decide{outputs, {.width = pixels}, features.mask, ranges_.get(), decider, first});
}

void LoadedNetwork::score_image(Calculator& calculator, const Rows& features, const Window& window,
                                const math::Decider& decider) const {
  if (window.empty()) throw UsageError("this model looks at each pixel's surroundings, so it needs an image");
  // Pixels are pooled by their place in the scene, so that it does not matter where the window starts.
  const int alignment = network_.alignment();
  const Inset tile{window.col % alignment, window.row % alignment, window.width, window.height};
  const Frame frame =
      Frame::of_images(1, round_up(tile.col + tile.width, alignment), round_up(tile.line + tile.height, alignment));
  Tensor image = make_tensor(calculator, frame, features.channels, features.channels);
  calculator.run(image.extent(), MakeImage{features, tile, image});

  Pass pass{calculator, weights_.get()};
  const Tensor outputs = network_.forward(pass, std::move(image));
  calculator.run({features.frame.rows(), 1, effort_of_deciding},
                 Decide{outputs, tile, features.mask, ranges_.get(), decider, 0});
}

}  // namespace geo::network
