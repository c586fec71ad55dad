#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "geo/learn/scaling.hpp"
#include "geo/math/vote.hpp"
#include "geo/search/search.hpp"

namespace geo {

/// What options, reports and model files call the values of an enumeration, in its order.
template <class Enum>
inline constexpr std::array<std::string_view, 0> enum_names{};
template <>
inline constexpr std::array<std::string_view, 2> enum_names<math::Metric>{"manhattan", "euclidean"};
template <>
inline constexpr std::array<std::string_view, 2> enum_names<math::Weights>{"distance", "uniform"};
template <>
inline constexpr std::array<std::string_view, 3> enum_names<ScaleKind>{"standard", "none", "lda"};
template <>
inline constexpr std::array<std::string_view, 4> enum_names<SearchKind>{"packets", "brute", "kdtree", "screened"};

template <class Enum>
std::string enum_name(Enum value) {
  return std::string(enum_names<Enum>[static_cast<std::size_t>(value)]);
}

template <class Enum>
std::optional<Enum> enum_from(std::string_view name) {
  const auto found = std::ranges::find(enum_names<Enum>, name);
  if (found == enum_names<Enum>.end()) return std::nullopt;
  return static_cast<Enum>(found - enum_names<Enum>.begin());
}

}  // namespace geo
