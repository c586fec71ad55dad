#pragma once

// Most statistical methods give each class a cost, the lowest of which wins. Such a method needs no kernel of its own,
// only a `Cost`, which is compiled for the host and the device:
//
//     static constexpr bool probabilities;                      a cost is -2 log of a probability, up to a constant
//     static constexpr bool abstains;                           a cost of 0 with a distance of NaN is Unclassified
//     static int terms(int features);                           how many parameters a class has
//     static F cost<F>(own, pixel, features);                   F is float or a vector; infinity rules the class out
//     static float distance(own, pixel, features, float cost);  to the winner

#include "geo/learn/model.hpp"
#include "geo/math/probabilities.hpp"

namespace geo {

/// The parameters of such a method, in host or device memory.
struct ClassCosts {
  const float* parameters;
  int terms;
  int features;
  int classes;

  /// `values` are those of the model's array "parameters", or a copy of them.
  ClassCosts(const Model& model, const float* values)
      : parameters(values),
        terms(model.array<Matrix>("parameters").columns),
        features(model.scaling.features()),
        classes(static_cast<int>(model.legend.size())) {}

  GEO_INLINE const float* of(int index) const { return parameters + static_cast<std::size_t>(index) * terms; }
};

/// Stores the prediction on a pixel whose lowest cost, `least`, is `winner`'s. `cost_of(class)` gives the others.
template <class Cost, class Pixel, class CostOf>
GEO_INLINE void store_prediction(const math::Decider& decider, std::size_t at, const ClassCosts& costs,
                                 const Pixel& pixel, int winner, float least, CostOf cost_of) {
  math::Prediction prediction{static_cast<std::uint16_t>(winner), 1, 0};
  if ((Cost::abstains && least == 0) || decider.wants_distance())
    prediction.distance = Cost::distance(costs.of(winner), pixel, costs.features, least);
  if (!(least < HUGE_VALF) || std::isnan(prediction.distance)) prediction = {math::no_class, 0, NAN};
  if (Cost::probabilities && decider.wants_shares() && prediction.winner != math::no_class) {
    prediction.confidence = math::store_shares(decider, at, costs.classes, winner, [&](int index) {
      return math::exp_of_negative((static_cast<double>(cost_of(index)) - least) / 2);
    });
  }
  decider.store(at, prediction);
}

}  // namespace geo
