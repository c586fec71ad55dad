#pragma once

#include "geo/search/cpu_search.hpp"

namespace geo::cpu {

/// The baseline: nanoflann's kd-tree, one pixel at a time.
std::unique_ptr<Search> make_nanoflann_search(const Matrix& samples, const SearchSpec& spec, int leaf_size);

}  // namespace geo::cpu
