#pragma once

#include <variant>

#include "geo/image/matching.hpp"

namespace geo::cpu {

/// A `Stamping` as the kernels of every instruction set read it.
struct MatchJob {
  math::StampView view;
  int group_size = 1;
  std::variant<std::monostate, Stamping::Words<std::uint64_t, 1>,
               Stamping::Words<std::uint64_t, math::stamps_per_group>>
      packed;
};

}  // namespace geo::cpu
