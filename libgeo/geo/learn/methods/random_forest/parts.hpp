#pragma once

#include "geo/learn/method.hpp"

namespace geo {

/// Gives the model its "nodes", its importances and its out-of-bag accuracy.
void grow_forest(Model& model, const Matrix& samples, std::span<const std::uint16_t> classes);

namespace cpu {
std::unique_ptr<Predictor> make_forest_predictor(const Model& model);
}  // namespace cpu

}  // namespace geo
