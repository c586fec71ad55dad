#pragma once

#include "geo/core/backend.hpp"
#include "geo/learn/predictor.hpp"
#include "geo/samples/dataset.hpp"

namespace geo {

/// The classes that a map would give some samples, by a model that looks round them. They have their surroundings.
Scores classify_in_scene(Model model, const Dataset& samples, const Backend& backend, SearchKind search);

}  // namespace geo
