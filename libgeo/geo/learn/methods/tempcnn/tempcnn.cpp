// Convolutions along time (after Pelletier, Webb and Petitjean 2019). Beside its layers, a model has three arrays of
// periods × courses, which say how a sample's features become its series.

#include <cmath>

#include "geo/catalogue/time_grid.hpp"
#include "geo/learn/method_list.hpp"
#include "geo/learn/network/network_method.hpp"
#include "geo/learn/network/sample_training.hpp"

namespace geo {
namespace {

using network::SeriesCell;

constexpr network::Hidden filters{.taps = network::Taps::in_time, .units = 32, .is_normalised = true, .dropout = 0.2F};
constexpr network::Hidden dense{.units = 128, .is_normalised = true, .dropout = 0.3F};
constexpr network::SampleSchedule schedule{.batch_size = 128, .peak_rate = 0.005F, .weight_decay = 0.1F};
/// By default training takes this many steps for the root of samples × outputs.
constexpr double steps_per_root = 2.5;
constexpr double fewest_steps = 800;

constexpr const char* features_array = "series_features";
constexpr const char* gains_array = "series_gains";
constexpr const char* shifts_array = "series_shifts";

/// Scaling has standardised each feature by itself, which hides how a course rises and falls. The gains and shifts
/// standardise it over all its periods instead.
void restore_course(const Scaling& scaling, int course, const Matrix& features, Matrix& gains, Matrix& shifts) {
  std::map<std::size_t, math::FeatureRule> rules;  // by period
  for (std::size_t period = 0; period < features.rows; ++period) {
    const auto feature = static_cast<int>(features.row(period)[course]);
    if (feature != SeriesCell::no_feature) rules[period] = scaling.rules[feature];
  }
  const auto count = static_cast<double>(rules.size());
  double mean = 0;
  for (const auto& [period, rule] : rules) mean += rule.centre / count;
  double variance = 0;
  for (const auto& [period, rule] : rules) {
    const double deviation = 1.0 / rule.factor;
    variance += (deviation * deviation + (rule.centre - mean) * (rule.centre - mean)) / count;
  }
  for (const auto& [period, rule] : rules) {
    gains.row(period)[course] = math::bounded(1 / (rule.factor * std::sqrt(variance)));
    shifts.row(period)[course] = math::bounded((rule.centre - mean) / std::sqrt(variance));
  }
}

void keep_series(Model& model, const TimeGrid& grid) {
  const std::vector<math::FeatureRule>& rules = model.scaling.rules;
  Matrix features(grid.periods, grid.courses);
  std::ranges::transform(grid.bands, features.values.begin(), [&](int band) {
    const auto rule = std::ranges::find(rules, band, &math::FeatureRule::band);
    return static_cast<float>(rule == rules.end() ? SeriesCell::no_feature : rule - rules.begin());
  });
  Matrix gains = features;
  std::ranges::fill(gains.values, 0);
  Matrix shifts = gains;
  for (int course = 0; course < grid.courses; ++course) restore_course(model.scaling, course, features, gains, shifts);
  model.arrays[features_array] = std::move(features);
  model.arrays[gains_array] = std::move(gains);
  model.arrays[shifts_array] = std::move(shifts);
}

bool has_sound_series(const Model& model) {
  const auto* features = model.find<Matrix>(features_array);
  if (!features || features->values.empty() || features->rows > limits::bands) return false;
  const auto is_feature = [count = static_cast<float>(model.scaling.features())](float number) {
    return number >= SeriesCell::no_feature && number < count && number == std::floor(number);
  };
  return std::ranges::all_of(features->values, is_feature) &&
         model.has_matrix(gains_array, features->rows, features->columns) &&
         model.has_matrix(shifts_array, features->rows, features->columns);
}

/// `cells` are periods × `courses`. The features that are in none of them join at the dense layer.
network::Network make_network(std::vector<SeriesCell> cells, int courses, const ModelSize& size,
                              network::Purpose purpose) {
  std::vector<int> undated;
  for (int feature = 0; feature < size.features; ++feature) {
    if (std::ranges::count(cells, feature, &SeriesCell::feature) == 0) undated.push_back(feature);
  }
  network::Network layers(purpose, size.features);
  layers.add_sequencing(std::move(cells), courses);
  layers.add_hidden(filters);
  layers.add_hidden(filters);
  layers.add_flattening(std::move(undated));
  layers.add_hidden(dense);
  layers.add_linear(static_cast<int>(size.outputs()));
  return layers;
}

class TemporalNetwork final : public network::NetworkMethod {
 public:
  TemporalNetwork()
      : NetworkMethod({.name = "tempcnn",
                       .options = {&scale_option, &network::epochs_option},
                       .quantities = true,
                       .probabilities = true,
                       .needs_periods = true}) {}

  std::string fallback(const MethodOption& option, const ModelSize& size) const override {
    if (&option != &network::epochs_option) return Method::fallback(option, size);
    const double steps = steps_per_root * std::sqrt(static_cast<double>(size.samples * size.outputs()));
    return network::epochs_for(std::max(fewest_steps, steps), schedule.batch_size, size.samples);
  }

  /// Discriminants would mix the periods.
  ScaleKind scale_for(ScaleKind /*wanted*/) const override { return ScaleKind::standard; }

  bool accepts(const Model& model) const override { return has_sound_series(model) && NetworkMethod::accepts(model); }

  network::Network network_of(const Model& model, network::Purpose purpose) const override {
    const auto& features = model.array<Matrix>(features_array);
    std::vector<SeriesCell> cells;
    for (std::size_t at = 0; at < features.values.size(); ++at) {
      cells.push_back({static_cast<int>(features.values[at]), model.array<Matrix>(gains_array).values[at],
                       model.array<Matrix>(shifts_array).values[at]});
    }
    return make_network(std::move(cells), features.columns, model.size(), purpose);
  }

  void fit(Model& model, Matrix features, const Dataset& samples, const Task& task) const override {
    keep_series(model, TimeGrid(samples.bands));
    network::train_on_samples(network_of(model, network::Purpose::training), *calculator_for(model, samples, task),
                              schedule, std::move(features), samples, task.progress, model);
  }

 private:
  /// At worst each feature is a period.
  network::Cost cost_of(const Recipe& /*recipe*/, const ModelSize& size) const override {
    const int periods = size.periods > 0 ? size.periods : size.features;
    const int courses = divide_up(size.features, periods);
    const std::vector<SeriesCell> cells(static_cast<std::size_t>(periods) * courses);
    return make_network(cells, courses, size, network::Purpose::predicting).cost();
  }

  Lessons lessons_of(const Recipe& recipe, const ModelSize& size) const override {
    return lessons_of_samples(recipe, size, schedule.batch_size);
  }
};

}  // namespace

const Method& methods::tempcnn() {
  static const TemporalNetwork method;
  return method;
}

}  // namespace geo
