#pragma once

#include <functional>
#include <map>
#include <memory>

#include "geo/learn/folds.hpp"
#include "geo/learn/model.hpp"
#include "geo/learn/search.hpp"

namespace geo {

/// A score over the held-out samples of all folds together, and its standard deviation from fold to fold.
struct Score {
  double value = 0;
  double deviation = 0;
};

/// How one recipe did on the samples that each fold held out.
struct Trial {
  Recipe recipe;
  std::map<std::pair<ClassId, ClassId>, std::uint64_t> counts;  ///< by (true class, predicted class), over all folds
  Score overall;
  Score balanced;  ///< the mean over the classes of the share of each that was right
};

using SearchMaker = std::function<std::unique_ptr<NeighbourSearch>(const Matrix& samples, math::Metric metric, int k)>;

/// Each fold is scaled by its own training samples alone. Recipes that differ only in k and weights share one search
/// at their largest k. Those whose k exceeds some fold's training samples are left out of the result.
std::vector<Trial> cross_validate(const Samples& samples, const Folds& folds, std::span<const Recipe> recipes,
                                  const SearchMaker& make_search, const std::function<void(double)>& progress);

}  // namespace geo
