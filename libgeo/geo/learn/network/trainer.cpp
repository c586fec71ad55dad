// Nothing here calls the C library's exp or cos, which differ between CPUs.

#include "geo/learn/network/trainer.hpp"

#include "geo/core/cancel.hpp"
#include "geo/core/random.hpp"

namespace geo::network {
namespace {

/// The rate rises over this share of the steps, and falls to 0 over the rest.
constexpr float warm_up = 0.3F;

float rate_at(const Schedule& schedule, std::size_t step) {
  const float share = (static_cast<float>(step) + 0.5F) / static_cast<float>(schedule.steps);
  const float height = share < warm_up ? share / warm_up : (1 - share) / (1 - warm_up);
  return schedule.peak_rate * height * height * (3 - 2 * height);
}

Tensor upload_weights(Calculator& calculator, const std::vector<float>& weights) {
  const std::shared_ptr<float> values = calculator.upload(weights);
  constexpr int width = Network::weights_per_row;
  return {rows_at(values.get(), static_cast<int>(weights.size() / width), width, width), values};
}

std::vector<float> download_weights(Calculator& calculator, const Tensor& weights) {
  std::vector<float> on_host(weights.frame.rows() * weights.pitch);
  calculator.download(weights.values, on_host);
  return on_host;
}

class Optimiser {
 public:
  Optimiser(Calculator& calculator, const Schedule& schedule, const std::vector<float>& zeros)
      : calculator_(calculator),
        schedule_(schedule),
        means_(upload_weights(calculator, zeros)),
        squares_(upload_weights(calculator, zeros)) {}

  /// `gradient` is a sum over so many `rows`.
  void move(const Tensor& weights, const Tensor& gradient, int rows, std::size_t step) {
    // The running means start at 0, and so fall short by these shares.
    mean_shortfall_ *= MoveWeights::gradient_memory;
    square_shortfall_ *= MoveWeights::square_memory;
    const float rate = rate_at(schedule_, step);
    constexpr int effort = 4;
    calculator_.run(
        weights.extent(effort),
        MoveWeights{.weights = weights,
                    .gradient = gradient,
                    .means = means_,
                    .squares = squares_,
                    .per_sample = 1 / static_cast<float>(rows),
                    .kept = 1 - rate * schedule_.weight_decay,
                    .rate = static_cast<float>(rate * std::sqrt(1 - square_shortfall_) / (1 - mean_shortfall_))});
  }

 private:
  Calculator& calculator_;
  Schedule schedule_;
  Tensor means_;
  Tensor squares_;
  double mean_shortfall_ = 1;
  double square_shortfall_ = 1;
};

}  // namespace

void find_gradient(const Network& network, Pass& pass, const Batch& batch, bool has_quantities) {
  constexpr int effort_of_class = 32;
  Tensor outputs = network.forward(pass, batch.features);
  if (has_quantities) {
    pass.calculator.run(outputs.extent(), SquaredError{outputs, batch.targets});
  } else {
    pass.calculator.run({outputs.frame.rows(), 1, effort_of_class * outputs.channels},
                        CrossEntropy{outputs, batch.targets});
  }
  network.backward(pass, std::move(outputs));
}

void train(const Network& network, Calculator& calculator, const Schedule& schedule, const Batches& batches,
           const Progress& progress, Model& model) {
  const std::uint64_t seed = model.recipe.seed;
  const std::vector<float> zeros(network.weight_count());
  const Tensor weights = upload_weights(calculator, network.first_weights(random_rank(seed, 0)));
  const Tensor gradient = upload_weights(calculator, zeros);
  const Tensor running = upload_weights(calculator, zeros);
  Optimiser optimiser(calculator, schedule, zeros);
  for (std::size_t step = 0; step < schedule.steps; ++step) {
    throw_if_cancelled();
    const Batch batch = batches(step);
    Pass pass{calculator, weights.values, gradient.values, running.values, step, random_rank(seed, 2)};
    find_gradient(network, pass, batch, !model.quantities.empty());
    optimiser.move(weights, gradient, batch.features.frame.rows(), step);
    progress(static_cast<double>(step + 1) / static_cast<double>(schedule.steps));
  }
  network.save(download_weights(calculator, weights), download_weights(calculator, running), model);
}

}  // namespace geo::network
