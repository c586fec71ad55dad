#pragma once

#include <string_view>

#include "geo/learn/model.hpp"
#include "geo/math/decider.hpp"

namespace geo {

class Warnings;

/// What the rest of the program knows of a classification method.
struct Method {
  std::string_view name;
  bool searches = false;       ///< it keeps its samples, and reads k, metric and weights
  bool gaussian = false;       ///< it reads priors, and its squared distances are chi-square
  bool has_trees = false;      ///< it reads trees and seed
  bool probabilities = false;  ///< and with them a confidence
  bool distance = true;
  bool abstains = false;  ///< it leaves some pixels Unclassified unasked
  bool ignores_scale = false;

  /// The scaling that it uses when asked for `wanted`.
  ScaleKind scale_for(ScaleKind wanted) const {
    if (ignores_scale) return ScaleKind::none;
    return gaussian && wanted == ScaleKind::none ? ScaleKind::standard : wanted;
  }
};

/// A method that gives each class a cost, the lowest of which wins. It needs no kernel of its own, only:
///
///     static int terms(int features);                           how many parameters a class has
///     static F cost<F>(own, pixel, features);                   F is float or a vector; infinity rules the class out
///     static float distance(own, pixel, features, float cost);  to the winner
///
/// A pixel whose cost is 0 and whose distance is NaN is Unclassified. If the method has probabilities, a cost is −2 log
/// of one, up to a constant.
template <class M>
concept CostMethod = requires {
  M::terms(1);
};

/// The parameters of a `CostMethod`, in host or device memory.
struct ClassCosts {
  const float* parameters = nullptr;
  int terms = 0;
  int features = 0;
  int classes = 0;

  GEO_INLINE const float* of(int index) const { return parameters + static_cast<std::size_t>(index) * terms; }
};

/// Stores the prediction on a pixel whose lowest cost, `least`, is `winner`'s. `cost_of(class)` gives the others.
template <CostMethod M, class Pixel, class CostOf>
GEO_INLINE void store_prediction(const math::Decider& planes, std::size_t at, const ClassCosts& costs,
                                 const Pixel& pixel, int winner, float least, CostOf cost_of) {
  math::Prediction prediction{static_cast<std::uint16_t>(winner), 1, 0};
  if ((M::about.abstains && least == 0) || planes.wants_distance())
    prediction.distance = M::distance(costs.of(winner), pixel, costs.features, least);
  if (!(least < HUGE_VALF) || std::isnan(prediction.distance)) prediction = {math::no_class, 0, NAN};
  if (M::about.probabilities && planes.wants_shares() && prediction.winner != math::no_class) {
    const auto odds = [&](int index) {
      return math::exp_of_negative((static_cast<double>(cost_of(index)) - least) / 2);
    };
    double total = 0;
    for (int index = 0; index < costs.classes; ++index) total += odds(index);
    prediction.confidence = static_cast<float>(1 / total);
    for (int index = 0; planes.probabilities && index < costs.classes; ++index)
      planes.store_probability(at, index, static_cast<float>(odds(index) / total));
  }
  planes.store(at, prediction);
}

}  // namespace geo
