#pragma once

// Between a model's bands and the catalogue's.

#include "geo/catalogue/band_match.hpp"
#include "geo/catalogue/value_checks.hpp"
#include "geo/learn/model.hpp"

namespace geo {

/// What a model keeps of a scene's band, whose values run from `low` to `high`.
ModelBand to_model_band(const Band& band, int position, double low, double high);

TrainedBand to_trained_band(const ModelBand& band);

/// How dark the samples of one of a model's inputs get, in physical units. None if no feature holds its values, as
/// where it only serves an index.
std::optional<double> darkest_sample(const Model& model, const ModelBand& input);

/// `bands` were among `scene_bands`. If the model knows no `product`, their names may tell its sensor.
WantedBands wanted_by_model(const std::vector<ModelBand>& bands, int scene_bands, const std::string& product,
                            std::string name);

inline WantedBands wanted_by_model(const Model& model, std::string name) {
  return wanted_by_model(model.bands, model.scene_bands, model.product, std::move(name));
}

}  // namespace geo
