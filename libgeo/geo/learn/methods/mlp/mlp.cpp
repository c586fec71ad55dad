// A multi-layer perceptron: dense layers, with dropout.

#include <cmath>

#include "geo/learn/method_list.hpp"
#include "geo/learn/network/network_method.hpp"
#include "geo/learn/network/sample_training.hpp"

namespace geo {
namespace {

/// By default training takes this many steps for the root of samples × classes. Longer, it learns the training areas by
/// heart, and does worse elsewhere.
constexpr double steps_per_root = 1.6;
constexpr double fewest_steps = 300;
/// A curve takes longer to learn than a boundary, so a quantity counts as so many classes.
constexpr std::size_t classes_per_quantity = 8;
constexpr double fewest_steps_for_quantities = 450;

constexpr MethodOption hidden_option{.name = "hidden",
                                     .kind = MethodOption::Kind::integers,
                                     .help = "For mlp: the units of each hidden layer",
                                     .fallback = "128,128",
                                     .minimum = 1,
                                     .maximum = 1024};

network::SampleSchedule schedule_for(std::size_t samples) {
  return {.batch_size = 64 * std::clamp<std::size_t>(samples / 256, 1, 8), .peak_rate = 0.01F, .weight_decay = 0.2F};
}

/// 3 in 8, or less in a layer of under 128 units, which cannot spare them.
float dropout_for(int units) { return static_cast<float>(std::min(units, 128)) * 3 / 1024; }

network::Network make_network(const Recipe& recipe, const ModelSize& size, network::Purpose purpose) {
  network::Network layers(purpose, size.features);
  for (const int units : recipe.integers("hidden")) layers.add_hidden({.units = units, .dropout = dropout_for(units)});
  layers.add_linear(static_cast<int>(size.outputs()));
  return layers;
}

class Perceptron final : public network::NetworkMethod {
 public:
  Perceptron()
      : NetworkMethod({.name = "mlp",
                       .options = {&scale_option, &hidden_option, &network::epochs_option},
                       .quantities = true,
                       .probabilities = true}) {}

  std::string fallback(const MethodOption& option, const ModelSize& size) const override {
    if (&option != &network::epochs_option) return Method::fallback(option, size);
    const auto classes = static_cast<double>(size.classes + classes_per_quantity * size.quantities);
    const double steps = std::max(size.quantities > 0 ? fewest_steps_for_quantities : fewest_steps,
                                  steps_per_root * std::sqrt(static_cast<double>(size.samples) * classes));
    return network::epochs_for(steps, schedule_for(size.samples).batch_size, size.samples);
  }

  network::Network network_of(const Model& model, network::Purpose purpose) const override {
    return make_network(model.recipe, model.size(), purpose);
  }

  void fit(Model& model, Matrix features, const Dataset& samples, const Task& task) const override {
    const network::SampleSchedule schedule = schedule_for(features.rows);
    network::train_on_samples(network_of(model, network::Purpose::training), *calculator_for(model, samples, task),
                              schedule, std::move(features), samples, task.progress, model);
  }

 private:
  network::Cost cost_of(const Recipe& recipe, const ModelSize& size) const override {
    return make_network(recipe, size, network::Purpose::predicting).cost();
  }
  Lessons lessons_of(const Recipe& recipe, const ModelSize& size) const override {
    return lessons_of_samples(recipe, size, schedule_for(size.samples).batch_size);
  }
};

}  // namespace

const Method& methods::mlp() {
  static const Perceptron method;
  return method;
}

}  // namespace geo
