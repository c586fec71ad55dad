// A small U-Net (after Ronneberger, Fischer and Brox 2015). On the way down each level halves the resolution, and on
// the way up each adds what the same level saw on the way down.

#include "geo/core/error.hpp"
#include "geo/learn/method_list.hpp"
#include "geo/learn/network/network_method.hpp"
#include "geo/learn/network/square_training.hpp"

namespace geo {
namespace {

constexpr float peak_rate = 0.005F;
constexpr float weight_decay = 0.3F;
constexpr const char* usual_epochs = "80";
/// An epoch has a square for each labelled cell, but no fewer steps than this and no more.
constexpr std::size_t fewest_steps_in_epoch = 16;
constexpr std::size_t most_steps_in_epoch = 128;
/// With fewer samples, a narrower network does better, and learns from smaller batches.
constexpr std::size_t many_samples = 500'000;

constexpr MethodOption widths_option{
    .name = "widths",
    .kind = MethodOption::Kind::integers,
    .help =
        "For unet: the channels of each level, in multiples of 16; by default 32,64,96,128, or half for few samples",
    .minimum = 16,
    .maximum = 256,
    .multiple = network::Product::column_multiple};

int squares_per_batch(const ModelSize& size) { return size.samples >= many_samples ? 32 : 16; }

network::Network make_network(const Recipe& recipe, const ModelSize& size, network::Purpose purpose) {
  const std::vector<int> widths = recipe.integers("widths");
  const auto filters = [&](std::size_t level) {
    return network::Hidden{.taps = network::Taps::in_space, .units = widths[level], .is_normalised = true};
  };
  network::Network layers(purpose, size.features);
  layers.add_hidden({.units = widths[0], .is_normalised = true});
  for (std::size_t level = 0; level < widths.size(); ++level) {
    if (level > 0) layers.add_pooling();
    layers.add_hidden(filters(level));
    layers.add_hidden(filters(level));
  }
  for (std::size_t level = widths.size() - 1; level-- > 0;) {
    layers.add_linear(widths[level]);
    layers.add_enlarging();
    layers.add_hidden(filters(level));
  }
  layers.add_linear(static_cast<int>(size.outputs()));
  return layers;
}

class UNet final : public network::NetworkMethod {
 public:
  UNet()
      : NetworkMethod({.name = "unet",
                       .options = {&scale_option, &widths_option, &network::epochs_option},
                       .probabilities = true,
                       .needs_surroundings = true}) {}

  std::string fallback(const MethodOption& option, const ModelSize& size) const override {
    if (&option == &network::epochs_option) return usual_epochs;
    if (&option == &widths_option) return size.samples >= many_samples ? "32,64,96,128" : "16,32,48,64";
    return Method::fallback(option, size);
  }

  /// Squares are brightened band by band, which discriminants would mix.
  ScaleKind scale_for(ScaleKind /*wanted*/) const override { return ScaleKind::standard; }

  /// Each level's filters reach one of its pixels further, and so does its pooling.
  int halo(const Recipe& recipe) const override { return (3 << recipe.integers("widths").size()) - 4; }

  network::Network network_of(const Model& model, network::Purpose purpose) const override {
    return make_network(model.recipe, model.size(), purpose);
  }

  void fit(Model& model, Matrix /*features*/, const Dataset& samples, const Task& task) const override {
    const ModelSize size = samples.size();
    const std::unique_ptr<network::Calculator> calculator = calculator_for(model, samples, task);
    network::train(network_of(model, network::Purpose::training), *calculator,
                   {lessons_of(model.recipe, size).steps, peak_rate, weight_decay},
                   network::batches_of_squares(*calculator, samples, model, squares_per_batch(size)), task.progress,
                   model);
  }

 private:
  network::Cost cost_of(const Recipe& recipe, const ModelSize& size) const override {
    return make_network(recipe, size, network::Purpose::predicting).cost();
  }

  Lessons lessons_of(const Recipe& recipe, const ModelSize& size) const override {
    const std::size_t squares = squares_per_batch(size);
    const std::size_t in_epoch = std::clamp(size.labelled_cells / squares, fewest_steps_in_epoch, most_steps_in_epoch);
    return {recipe.integer("epochs") * in_epoch, squares * network::square_side * network::square_side};
  }
};

}  // namespace

const Method& methods::unet() {
  static const UNet method;
  return method;
}

}  // namespace geo
