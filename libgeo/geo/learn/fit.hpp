#pragma once

#include "geo/catalogue/band_names.hpp"
#include "geo/core/progress.hpp"
#include "geo/core/task.hpp"
#include "geo/learn/model.hpp"
#include "geo/samples/dataset.hpp"

namespace geo {

/// The scene that samples came from.
struct TrainingScene {
  RasterInfo scene;
  std::vector<int> positions;  ///< of its bands, among all that its files have
  int all_bands = 0;
  std::string product;  ///< may be empty
  std::optional<Preparation> preparation;
  StepRecord steps;

  /// What stands for the scene of a table's rows.
  static TrainingScene of_table(const std::string& name, const Dataset& rows) {
    return {{.name = name, .bands = rows.bands}, all_positions(rows.bands.size()), rows.features.columns};
  }
};

/// An `InputError` if they are too few for the recipe. `name` is that of their labels.
void check_sample_count(const Recipe& recipe, const Dataset& samples, const std::string& name);

/// The part of a model that follows from the samples' values and classes. There are at least as many as the method
/// needs.
Model fit_model(const Dataset& samples, const Recipe& recipe, const Task& task);

/// The part of a model that says how its bands were made, by which other scenes can be opened alike. The ranges of its
/// bands are 0 if there are no samples.
Model describe_training(const Dataset& samples, const TrainingScene& origin, Model model = {});

/// The whole model, from samples that have been through the recipe's filters.
Model fit(const Dataset& samples, const TrainingScene& origin, const Recipe& recipe, const Task& task);

/// The most that either takes, beside the samples and the model.
std::size_t fitting_bytes(const Recipe& recipe, const ModelSize& size);

}  // namespace geo
