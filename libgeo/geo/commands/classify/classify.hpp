#pragma once

// What classify is asked for, and the two jobs that it runs.

#include "geo/commands/parts.hpp"

namespace geo::commands {

struct ClassifyOptions {
  SceneSpec scene;
  MapOptions map;
  std::string model;
  TrainingOptions training;  ///< its legend serves a model and a reference too
  Words training_scene;
  Recipe recipe;
  std::string parcels;
  std::string parcels_layer;
  std::optional<LabelOptions> reference;
  bool area_adjusted = false;
  std::string saved_model;
  bool holds_out = false;
  bool validates = false;
  ValidationOptions validation;
  Words reports;

  bool trains() const { return model.empty(); }
  Adjustments adjustments() const {
    return {.balance = recipe.options.contains("balance") ? recipe.options.at("balance") : "",
            .sets_majority_aside = recipe.majority == 0};
  }
};

/// Writes a map.
Summary classify_pixels(Job& job, const ClassifyOptions& call);

/// Writes the parcels with their classes.
Summary classify_by_parcel(Job& job, const ClassifyOptions& call);

}  // namespace geo::commands
