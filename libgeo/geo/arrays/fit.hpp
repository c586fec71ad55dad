#pragma once

// Models from tables in memory. They are those that the program trains on the same rows of a file.

#include "geo/arrays/array.hpp"
#include "geo/learn/fit.hpp"
#include "geo/samples/gather.hpp"

namespace geo::arrays {

struct Training {
  Array table;
  std::vector<std::string> band_names;  ///< one for each column; they may be empty
  Recipe recipe;
};

struct FittedClassifier {
  Model model;
  std::vector<std::size_t> rows;  ///< those of the table that were drawn as its samples
};

FittedClassifier fit_classifier(const Training& training, const Classes& classes, const SampleOptions& drawing,
                                const Task& task);

/// `values` has a row for each of the table's, and a column for each of the `quantities`.
Model fit_regressor(const Training& training, const Array& values, const std::vector<std::string>& quantities,
                    const Task& task);

}  // namespace geo::arrays
