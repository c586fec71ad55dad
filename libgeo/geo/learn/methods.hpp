#pragma once

#include <tuple>

#include "geo/learn/methods/gaussian/gaussian.hpp"
#include "geo/learn/methods/knn/knn.hpp"
#include "geo/learn/methods/min_distance/min_distance.hpp"
#include "geo/learn/methods/parallelepiped/parallelepiped.hpp"
#include "geo/learn/methods/random_forest/forest.hpp"
#include "geo/learn/methods/spectral_angle/spectral_angle.hpp"

namespace geo {

/// Every method. Each has a `Method about`, and a `fit` that learns from the model's samples.
using Methods =
    std::tuple<NearestNeighbours, MinDistance, Mahalanobis, MaxLikelihood, Parallelepiped, SpectralAngle, RandomForest>;

inline constexpr auto all_methods =
    std::apply([](auto... each) { return std::array{decltype(each)::about...}; }, Methods());

/// Null if there is none of that name.
inline const Method* find_method(std::string_view name) {
  for (const Method& method : all_methods) {
    if (method.name == name) return &method;
  }
  return nullptr;
}

inline const Method& method_of(const Recipe& recipe) { return *find_method(recipe.method); }

/// What `body` returns for a value of the method's type.
template <std::size_t Index = 0, class Body>
auto with_method(const Recipe& recipe, Body body) {
  if constexpr (Index + 1 < all_methods.size()) {
    if (recipe.method != all_methods[Index].name) return with_method<Index + 1>(recipe, body);
  }
  return body(std::tuple_element_t<Index, Methods>());
}

}  // namespace geo
