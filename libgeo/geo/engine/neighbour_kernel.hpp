#pragma once

#include "geo/learn/classification.hpp"

namespace geo {

/// Its bands are the distances of a pixel's `k` nearest samples, nearest first, and then those samples' numbers.
/// A `UsageError` unless the job's model is of knn, and has so many samples.
std::unique_ptr<Kernel> make_neighbour_kernel(const Classification& job, const Backend& backend, int k);

}  // namespace geo
