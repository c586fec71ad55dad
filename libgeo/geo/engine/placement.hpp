#pragma once

// Which search and which device a model's work gets.

#include "geo/engine/engine.hpp"
#include "geo/learn/model.hpp"
#include "geo/search/search.hpp"

namespace geo {

/// The search for so many pixels, and the device that suits it.
SearchChoice place_search(Engine& engine, const Recipe& recipe, std::optional<SearchKind> wanted, const ModelSize& size,
                          std::size_t pixels);

/// Starts the GPU in the background, if such work would go there.
void anticipate_mapping(Engine& engine, const Recipe& recipe, std::optional<SearchKind> wanted, const ModelSize& size,
                        std::size_t pixels);

}  // namespace geo
