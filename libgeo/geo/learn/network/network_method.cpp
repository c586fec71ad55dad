#include "geo/learn/network/network_method.hpp"

#include "geo/core/parallel.hpp"
#include "geo/learn/cpu/predictor.hpp"
#include "geo/learn/methods/common/quantity_scale.hpp"
#include "geo/learn/network/cpu_calculator.hpp"
#include "geo/learn/network/predicting.hpp"

namespace geo::network {
namespace {

using Threads = cpu::Calculator::Threads;

/// What one core takes for a multiply-add of a product.
constexpr double seconds_per_term = 2.5e-11;
/// Training goes forward once and back twice, and does much between the products.
constexpr double passes_per_step = 5;
/// So many pixels go through the layers together on one of the CPU's threads, and then stay in its cache.
constexpr int strip_pixels = 48;

LoadedNetwork load_on_cpu(Network network, const Model& model) {
  cpu::Calculator calculator(Threads::all);
  return {std::move(network), model, calculator};
}

/// Rows are for writing too, but a network does not write to its features.
Rows rows_of(const float* values, const std::uint8_t* valid, int pixels, int features) {
  Rows rows = rows_at(const_cast<float*>(values), pixels, features, features);
  rows.mask = const_cast<std::uint8_t*>(valid);
  return rows;
}

class PixelPredictor final : public cpu::Predictor {
 public:
  PixelPredictor(const Model& model, Network network)
      : Predictor(model), network_(load_on_cpu(std::move(network), model)) {}

  void score(const cpu::Features& features, const math::Decider& decider) const override {
    constexpr int pieces_per_task = 2;
    features.for_each_piece(pieces_per_task, [&](const float* planes, std::size_t first, int count) {
      cpu::Calculator calculator(Threads::one);
      for (int start = 0; start < count; start += strip_pixels) {
        const int pixels = std::min(strip_pixels, count - start);
        Rows strip = rows_of(planes + start, features.valid() + first + start, pixels, features.count());
        strip.pitch = 1;
        strip.channel_step = cpu::Features::piece_pitch;
        network_.score_rows(calculator, strip, decider, first + start);
      }
    });
  }

 private:
  LoadedNetwork network_;
};

class ImagePredictor final : public cpu::Predictor {
 public:
  ImagePredictor(const Model& model, Network network)
      : Predictor(model), network_(load_on_cpu(std::move(network), model)) {}

  void score(const cpu::Features& features, const math::Decider& decider) const override {
    if (!std::memchr(features.valid(), 1, features.pixels())) return;
    const Matrix values = features.rows();
    cpu::Calculator calculator(Threads::all);
    network_.score_image(calculator,
                         rows_of(values.row(0), features.valid(), static_cast<int>(values.rows), values.columns),
                         features.window(), decider);
  }

 private:
  LoadedNetwork network_;
};

Method::About trained_on_either_device(Method::About facts) {
  facts.trains_on_gpu = true;
  return facts;
}

}  // namespace

NetworkMethod::NetworkMethod(About facts) : Method(trained_on_either_device(std::move(facts))) {}

std::string epochs_for(double steps, std::size_t batch_size, std::size_t samples) {
  const double epochs =
      steps * static_cast<double>(batch_size) / static_cast<double>(std::max<std::size_t>(samples, 1));
  return std::to_string(std::lround(std::min(std::ceil(epochs), epochs_option.maximum)));
}

bool NetworkMethod::accepts(const Model& model) const {
  return network_of(model, Purpose::predicting).fits(model) && has_sound_ranges(model);
}

std::unique_ptr<cpu::Predictor> NetworkMethod::make_predictor(const Model& model, SearchKind /*search*/) const {
  Network network = network_of(model, Purpose::predicting);
  if (about.needs_surroundings) return std::make_unique<ImagePredictor>(model, std::move(network));
  return std::make_unique<PixelPredictor>(model, std::move(network));
}

double NetworkMethod::seconds_per_pixel(const Recipe& recipe, SearchKind /*search*/, const ModelSize& size) const {
  return seconds_per_term * cost_of(recipe, size).terms;
}

double NetworkMethod::seconds_to_fit(const Recipe& recipe, const ModelSize& size) const {
  const Lessons lessons = lessons_of(recipe, size);
  return passes_per_step * seconds_per_pixel(recipe, {}, size) *
         static_cast<double>(lessons.steps * lessons.batch_size);
}

MethodMemory NetworkMethod::memory(const Recipe& recipe, const ModelSize& size) const {
  constexpr std::size_t copies_of_weights = 10;
  constexpr double copies_of_values = 3;
  const Cost cost = cost_of(recipe, size);
  const std::size_t of_samples = size.samples * (size.features + 2 + 2 * size.quantities);
  const double of_batch = copies_of_values * cost.values * static_cast<double>(lessons_of(recipe, size).batch_size);
  const std::size_t of_strips = cost.values_at_once * strip_pixels * thread_count();
  return {
      .model = cost.weights * sizeof(float),
      .fitting = (of_samples + static_cast<std::size_t>(of_batch) + copies_of_weights * cost.weights) * sizeof(float),
      .predictor = (2 * cost.weights + of_strips) * sizeof(float),
      .per_pixel = about.needs_surroundings ? (cost.values_at_once + size.features) * sizeof(float) : 0};
}

NetworkMethod::Lessons NetworkMethod::lessons_of_samples(const Recipe& recipe, const ModelSize& size,
                                                         std::size_t batch_size) {
  return {recipe.integer("epochs") * size.samples / batch_size, batch_size};
}

std::unique_ptr<Calculator> NetworkMethod::calculator_for(const Model& model, const Dataset& samples,
                                                          const Task& task) const {
  return task.device_for(seconds_to_fit(model.recipe, samples.size())).make_calculator();
}

}  // namespace geo::network
