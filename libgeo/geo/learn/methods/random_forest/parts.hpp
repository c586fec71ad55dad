#pragma once

#include "geo/core/progress.hpp"
#include "geo/learn/method.hpp"

namespace geo {

/// How many samples a thread takes at once, to count the votes of the trees that left them out.
inline constexpr std::size_t out_of_bag_rows = 8192;

/// Gives the model its "nodes", its importances and its out-of-bag accuracy.
void grow_forest(Model& model, const Matrix& samples, std::span<const std::uint16_t> classes, const Progress& progress);

namespace cpu {
std::unique_ptr<Predictor> make_forest_predictor(const Model& model);
}  // namespace cpu

}  // namespace geo
