#include "geo/core/parallel.hpp"
#include "geo/learn/method.hpp"
#include "geo/learn/method_list.hpp"
#include "geo/learn/methods/common/quantity_scale.hpp"
#include "geo/learn/methods/mlp/product.hpp"
#include "geo/learn/methods/mlp/training.hpp"
#include "geo/math/probabilities.hpp"

namespace geo {
namespace {

constexpr double seconds_per_weight = 2.5e-11;
/// Training goes forward once and back twice, and moves the weights.
constexpr double passes_per_step = 5;

constexpr int pieces_per_task = 2;
/// So many pixels go through the layers together, and a layer's inputs then stay in the first cache.
constexpr int strip_pixels = 32;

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
constexpr MethodOption epochs_option{
    .name = "epochs",
    .kind = MethodOption::Kind::integer,
    .help = "For mlp: how often training goes through the samples; by default more often the fewer they are",
    .minimum = 1,
    .maximum = 100'000};

double weight_count(const Recipe& recipe, const ModelSize& size) {
  const std::vector<int> widths = network_widths(recipe, size);
  double count = 0;
  for (std::size_t i = 1; i < widths.size(); ++i) count += (widths[i - 1] + 1.0) * widths[i];
  return count;
}

/// Makes the last layer give the quantities as they were measured.
void restore_units(Model& model, const StandardQuantities& measured) {
  auto& layer = std::get<Matrix>(model.arrays.at(layer_name(layers_of(model).size() - 1)));
  for (std::size_t quantity = 0; quantity < layer.rows; ++quantity) {
    const std::span weights(layer.row(quantity), layer.columns);
    for (float& weight : weights) weight = math::bounded(weight * measured.deviations[quantity]);
    weights[0] = math::bounded(weights[0] + measured.means[quantity]);
  }
}

class NetworkPredictor final : public cpu::Predictor {
 public:
  explicit NetworkPredictor(const Model& model)
      : Predictor(model),
        layers_(layers_of(model)),
        ranges_(model.ranges()),
        widest_(std::ranges::max(network_widths(model.recipe, model.size()))) {}

  void score(const cpu::Features& features, const math::Decider& decider) const override {
    features.for_each_piece(pieces_per_task, [&](const float* planes, std::size_t first, int count) {
      // Each starts with a row of ones, for the biases.
      Scratch<float> inputs((1 + widest_) * strip_pixels, 1);
      Scratch<float> outputs = inputs;
      for (int start = 0; start < count; start += strip_pixels) {
        for (int i = 0; i < features.count(); ++i)
          std::copy_n(planes + i * cpu::Features::piece_pitch + start, strip_pixels, &inputs[(1 + i) * strip_pixels]);
        for (const Matrix* layer : layers_) {
          cpu::multiply({layer->row(0), layer->columns, 1, inputs.data(), &outputs[strip_pixels],
                         static_cast<int>(layer->rows), layer->columns, strip_pixels, layer != layers_.back()});
          inputs.swap(outputs);
        }
        for (int n = 0; n < std::min(strip_pixels, count - start); ++n) {
          math::store_outputs(decider, first + start + n, static_cast<int>(layers_.back()->rows),
                              math::Strided<const float, strip_pixels>{&inputs[strip_pixels + n]}, ranges_.data());
        }
      }
    });
  }

 private:
  std::vector<const Matrix*> layers_;
  Buffer<float> ranges_;
  int widest_;
};

class Perceptron final : public Method {
 public:
  Perceptron()
      : Method({.name = "mlp",
                .options = {&scale_option, &hidden_option, &epochs_option},
                .quantities = true,
                .probabilities = true}) {}

  std::string fallback(const MethodOption& option, const ModelSize& size) const override {
    if (&option != &epochs_option) return Method::fallback(option, size);
    const auto samples = static_cast<double>(std::max<std::size_t>(size.samples, 1));
    const auto classes = static_cast<double>(size.classes + classes_per_quantity * size.quantities);
    const double steps = std::max(size.quantities > 0 ? fewest_steps_for_quantities : fewest_steps,
                                  steps_per_root * std::sqrt(samples * classes));
    return std::to_string(std::lround(std::ceil(steps * static_cast<double>(batch_size(size.samples)) / samples)));
  }

  /// It learns only from features of about the size of 1.
  ScaleKind scale_for(ScaleKind wanted) const override {
    return wanted == ScaleKind::none ? ScaleKind::standard : wanted;
  }
  bool tunes_scale(ScaleKind scale, const Spatial& /*spatial*/) const override { return scale == ScaleKind::standard; }

  void fit(Model& model, Matrix features, const Dataset& samples, const Task& task) const override {
    if (!samples.quantities())
      return train_network(model, features, cross_entropy(samples.classes().indices), task.progress);
    const StandardQuantities measured(*samples.quantities());
    train_network(model, features, squared_error(measured.values), task.progress);
    restore_units(model, measured);
    keep_ranges(model, *samples.quantities());
  }

  bool accepts(const Model& model) const override {
    const std::vector<int> widths = network_widths(model.recipe, model.size());
    for (std::size_t index = 0; index + 1 < widths.size(); ++index) {
      if (!model.has_matrix(layer_name(index), widths[index + 1], widths[index] + 1)) return false;
    }
    return has_sound_ranges(model);
  }

  std::unique_ptr<cpu::Predictor> make_predictor(const Model& model, SearchKind /*search*/) const override {
    return std::make_unique<NetworkPredictor>(model);
  }

  double seconds_per_pixel(const Recipe& recipe, SearchKind /*search*/, const ModelSize& size) const override {
    return seconds_per_weight * weight_count(recipe, size);
  }

  double seconds_to_fit(const Recipe& recipe, const ModelSize& size) const override {
    return passes_per_step * seconds_per_pixel(recipe, {}, size) * recipe.integer("epochs") *
           static_cast<double>(size.samples);
  }

  MethodMemory memory(const Recipe& recipe, const ModelSize& size) const override {
    const std::vector<int> widths = network_widths(recipe, size);
    return {.model = static_cast<std::size_t>(weight_count(recipe, size)) * sizeof(float),
            .fitting = size.matrix_bytes() + size.samples * size.quantities * sizeof(float) +
                       network_training_bytes(widths, size.samples),
            .predictor = thread_count() * 2 * (std::ranges::max(widths) + 1) * strip_pixels * sizeof(float)};
  }
};

}  // namespace

const Method& methods::mlp() {
  static const Perceptron method;
  return method;
}

}  // namespace geo
