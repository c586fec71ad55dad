#pragma once

#include <map>

#include "geo/core/labels.hpp"
#include "geo/maps/census.hpp"

namespace geo {

/// How many pixels to draw from each class.
using Allocation = std::map<ClassId, std::size_t>;

/// `count` from each class, or all that it has.
Allocation allocate_equally(const Census& census, std::size_t count);

/// `count` in all, in proportion to the classes' sizes, but two of each first: a stratum with fewer has no variance.
Allocation allocate_proportionally(const Census& census, std::size_t count);

/// Enough for this standard error of the overall accuracy, if each class has the `expected` user's accuracy (Olofsson
/// et al. 2014, equation 13), and at least 30 of each, for the accuracies of small classes.
Allocation allocate_for_error(const Census& census, double standard_error, const std::map<ClassId, double>& expected);

/// A seed for draws from this map alone. With the user's seed itself, a map that was trained on the points of another
/// would be tested on those very points. It depends on the classes of all pixels, and not on the file's form.
std::uint64_t seed_for_map(const Labels& map, std::uint64_t seed, const Budget& budget);

/// A simple random sample of each class, all shuffled so that their order tells an interpreter nothing.
std::vector<LabelPoint> draw_sample(const Labels& map, const Allocation& allocation, std::uint64_t seed,
                                    const Budget& budget);

}  // namespace geo
