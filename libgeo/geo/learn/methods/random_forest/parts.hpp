#pragma once

#include <cmath>

#include "geo/core/progress.hpp"
#include "geo/learn/method.hpp"
#include "geo/learn/methods/random_forest/tree_grower.hpp"

namespace geo {

/// How many samples a thread takes at once, to count the votes of the trees that left them out.
inline constexpr std::size_t out_of_bag_rows = 8192;

/// At each node.
inline std::size_t features_to_try(std::size_t features) { return static_cast<std::size_t>(std::sqrt(features)); }

/// Gives the model its "nodes", its importances and its out-of-bag accuracy.
void grow_forest(Model& model, const Matrix& samples, std::span<const std::uint16_t> classes, const Progress& progress);

namespace cpu {

std::unique_ptr<Predictor> make_forest_predictor(const Model& model);

/// For `count` samples from `first` on, and for each class, the votes of the trees that left the sample out.
std::vector<std::uint16_t> out_of_bag_votes(const ForestView& forest, std::span<const GrownTree> trees,
                                            const Matrix& samples, std::size_t first, int count);

}  // namespace cpu

}  // namespace geo
