#pragma once

#include <map>

#include "geo/core/error.hpp"
#include "geo/core/legend.hpp"

namespace geo {

/// How messages call the two.
struct MatchRoles {
  std::string reference = "the reference";
  std::string map = "the map";
};

/// What each class of the reference is among those of the map: the class of the same name, or else of the same id.
/// One that the map lacks keeps its id if that is free, and else gets a new one.
std::map<ClassId, LandClass> match_classes(const Legend& reference, const Legend& map, Warnings& warnings,
                                           const MatchRoles& roles = {});

}  // namespace geo
