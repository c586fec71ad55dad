#pragma once

#include "geo/core/progress.hpp"
#include "geo/learn/model.hpp"
#include "geo/search/search.hpp"

namespace geo {

/// Each sample's estimates by a model of knn, from its neighbours in other groups: quantities × samples.
Matrix estimate_from_other_groups(const Model& model, std::span<const int> groups, const SearchChoice& search,
                                  const Progress& progress);

}  // namespace geo
