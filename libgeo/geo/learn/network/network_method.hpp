#pragma once

#include "geo/learn/method.hpp"
#include "geo/learn/network/network.hpp"

namespace geo::network {

inline constexpr MethodOption epochs_option{
    .name = "epochs",
    .kind = MethodOption::Kind::integer,
    .help = "For mlp, tempcnn and unet: how often training goes through the samples; by default it suits their number",
    .minimum = 1,
    .maximum = 100'000};

/// The value of that option that gives at least so many steps.
std::string epochs_for(double steps, std::size_t batch_size, std::size_t samples);

/// A method that is a list of layers.
class NetworkMethod : public Method {
 public:
  explicit NetworkMethod(About facts);

  /// The model has all that the method keeps but the weights.
  virtual Network network_of(const Model& model, Purpose purpose) const = 0;

  /// It learns only from features of about the size of 1.
  ScaleKind scale_for(ScaleKind wanted) const override {
    return wanted == ScaleKind::none ? ScaleKind::standard : wanted;
  }
  bool tunes_scale(ScaleKind scale, const Spatial& /*spatial*/) const override { return scale == ScaleKind::standard; }

  bool accepts(const Model& model) const override;
  std::unique_ptr<cpu::Predictor> make_predictor(const Model& model, SearchKind search) const override;
  double seconds_per_pixel(const Recipe& recipe, SearchKind search, const ModelSize& size) const final;
  double seconds_to_fit(const Recipe& recipe, const ModelSize& size) const final;
  MethodMemory memory(const Recipe& recipe, const ModelSize& size) const final;

 protected:
  /// How much training there is.
  struct Lessons {
    std::size_t steps = 0;
    std::size_t batch_size = 0;  ///< in samples or pixels
  };

  /// That of its network, or a bound on it.
  virtual Cost cost_of(const Recipe& recipe, const ModelSize& size) const = 0;
  virtual Lessons lessons_of(const Recipe& recipe, const ModelSize& size) const = 0;

  /// For a network that sees each sample by itself, once in each epoch.
  static Lessons lessons_of_samples(const Recipe& recipe, const ModelSize& size, std::size_t batch_size);

  /// On the device that suits the training of this model.
  std::unique_ptr<Calculator> calculator_for(const Model& model, const Dataset& samples, const Task& task) const;
};

}  // namespace geo::network
