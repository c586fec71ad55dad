#pragma once

#include <variant>

#include "geo/image/matching.hpp"

namespace geo::cpu {

/// A `RotatedTemplates` as the kernels of every instruction set read it.
struct MatchJob {
  math::RotationsView view;
  int group_size = 1;
  std::variant<std::monostate, RotatedTemplates::Words<std::uint64_t, 1>,
               RotatedTemplates::Words<std::uint64_t, math::rotations_per_group>>
      packed;
};

}  // namespace geo::cpu
