#pragma once

// About how long one core takes for a job, from which `--device auto` decides. They follow the benchmark's
// figures on a Xeon, and need only be right within a factor of two.

#include "geo/image/matching.hpp"
#include "geo/learn/recipe.hpp"
#include "geo/search/search.hpp"

namespace landsift {

struct JobSize {
  std::size_t samples = 0;
  int features = 0;
  std::size_t classes = 0;
  std::size_t pixels = 0;
};

double core_seconds(const geo::Recipe& recipe, geo::SearchKind search, const JobSize& size);
double core_seconds(const geo::Filter& filter, std::size_t pixels);
double core_seconds(const geo::RotatedTemplates& job, int angles, std::size_t pixels);

}  // namespace landsift
