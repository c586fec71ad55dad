#pragma once

#include "geo/learn/methods/common/trees.hpp"
#include "geo/math/decider.hpp"

namespace geo {

/// Trees whose leaves hold a class's index.
struct ForestView : DecisionTrees {
  int classes = 0;

  ForestView(const Model& model, const std::uint32_t* words)
      : DecisionTrees(model, words, model.recipe.integer("trees")), classes(static_cast<int>(model.legend.size())) {}

  template <class Pixel>
  GEO_INLINE int vote(int index, const Pixel& pixel) const {
    return static_cast<int>(leaf_value(index, pixel));
  }

  /// Whether the trees after the first `done` can no longer change the winner.
  template <class Votes>
  GEO_INLINE bool is_decided(const Votes& votes, int done) const {
    int first = 0;
    int second = 0;
    for (int index = 0; index < classes; ++index) {
      second = math::greater<int>(second, math::lesser<int>(first, votes[index]));
      first = math::greater<int>(first, votes[index]);
    }
    return first - second > trees - done;
  }

  /// A tie goes to the first class.
  template <class Votes>
  GEO_INLINE void store_prediction(const math::Decider& decider, std::size_t at, const Votes& votes) const {
    const auto share = [&](int index) { return static_cast<float>(votes[index]) / static_cast<float>(trees); };
    int winner = 0;
    for (int index = 0; index < classes; ++index) {
      if (votes[index] > votes[winner]) winner = index;
      decider.store_probability(at, index, share(index));
    }
    decider.store(at, {static_cast<std::uint16_t>(winner), share(winner), 0});
  }
};

/// Of the values that a pixel's trees give, added in the trees' order.
struct LeafSums {
  double values = 0;
  double squares = 0;

  GEO_INLINE void add(double value) {
    values += value;
    squares += value * value;
  }
};

/// A forest for each quantity in turn, whose leaves hold its values.
struct QuantityForests : DecisionTrees {
  int trees_each;
  int quantities;

  QuantityForests(const Model& model, const std::uint32_t* words)
      : DecisionTrees(model, words, model.recipe.integer("trees") * static_cast<int>(model.quantities.size())),
        trees_each(model.recipe.integer("trees")),
        quantities(static_cast<int>(model.quantities.size())) {}

  GEO_INLINE void store_estimate(const math::Decider& decider, std::size_t at, int quantity,
                                 const LeafSums& sums) const {
    const double mean = sums.values / trees_each;
    const double variance = math::greater(sums.squares / trees_each - mean * mean, 0.0);
    decider.estimates[quantity][at] = static_cast<float>(mean);
    if (decider.deviations) decider.deviations[quantity][at] = static_cast<float>(sqrt(variance));
  }
};

}  // namespace geo
