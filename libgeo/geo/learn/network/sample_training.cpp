#include "geo/learn/network/sample_training.hpp"

#include <numeric>

#include "geo/core/random.hpp"
#include "geo/learn/methods/common/quantity_scale.hpp"

namespace geo::network {
namespace {

/// The samples' rows without end, shuffled anew for each epoch.
class Shuffler {
 public:
  Shuffler(std::size_t rows, std::uint64_t seed) : rows_(rows), seed_(seed) {
    std::iota(rows_.begin(), rows_.end(), 0);
  }

  std::uint32_t next() {
    const std::size_t at = drawn_ % rows_.size();
    std::swap(rows_[at], rows_[at + random_rank(seed_, drawn_++) % (rows_.size() - at)]);
    return rows_[at];
  }

 private:
  std::vector<std::uint32_t> rows_;
  std::uint64_t seed_;
  std::size_t drawn_ = 0;
};

Matrix targets_of(const Classes& classes) {
  Matrix targets(classes.indices.size(), 1);
  std::ranges::copy(classes.indices, targets.values.begin());
  return targets;
}

Matrix targets_of(const StandardQuantities& measured) {
  Matrix targets(measured.values.columns, static_cast<int>(measured.values.rows));
  for (std::size_t sample = 0; sample < targets.rows; ++sample) {
    for (int quantity = 0; quantity < targets.columns; ++quantity)
      targets.row(sample)[quantity] = measured.values.row(quantity)[sample];
  }
  return targets;
}

/// Makes the last layer give the quantities as they were measured.
void restore_units(Matrix& layer, const StandardQuantities& measured) {
  for (std::size_t quantity = 0; quantity < layer.rows; ++quantity) {
    const std::span weights(layer.row(quantity), layer.columns);
    for (float& weight : weights) weight = math::bounded(weight * measured.deviations[quantity]);
    weights[0] = math::bounded(weights[0] + measured.means[quantity]);
  }
}

Tensor pick_rows(Calculator& calculator, const Tensor& all, const std::uint32_t* picks, std::size_t count) {
  Tensor picked = make_tensor(calculator, {static_cast<int>(count)}, all.channels, all.channels);
  calculator.run(picked.extent(), PickRows{all, picks, picked});
  return picked;
}

}  // namespace

void train_on_samples(const Network& network, Calculator& calculator, const SampleSchedule& schedule, Matrix features,
                      const Dataset& samples, const Progress& progress, Model& model) {
  const std::size_t count = features.rows;
  std::optional<StandardQuantities> measured;
  if (samples.quantities()) measured.emplace(*samples.quantities());
  const Tensor all_features = upload_tensor(calculator, std::move(features));
  const Tensor all_targets =
      upload_tensor(calculator, measured ? targets_of(*measured) : targets_of(samples.classes()));

  Shuffler shuffler(count, random_rank(model.recipe.seed, 1));
  std::vector<std::uint32_t> rows(schedule.batch_size);
  const auto next_batch = [&](std::size_t /*step*/) {
    std::ranges::generate(rows, [&] { return shuffler.next(); });
    const std::shared_ptr<std::uint32_t> picks = calculator.upload(rows);
    return Batch{pick_rows(calculator, all_features, picks.get(), rows.size()),
                 pick_rows(calculator, all_targets, picks.get(), rows.size())};
  };
  const std::size_t steps = (model.recipe.integer("epochs") * count + rows.size() - 1) / rows.size();
  train(network, calculator, {steps, schedule.peak_rate, schedule.weight_decay}, next_batch, progress, model);
  if (!measured) return;
  restore_units(std::get<Matrix>(model.arrays.at(network.last_array())), *measured);
  keep_ranges(model, *samples.quantities());
}

}  // namespace geo::network
