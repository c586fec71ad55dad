#pragma once

#include "geo/search/cpu_search.hpp"

namespace geo::cpu {

/// Sorts the pixels so that those of one vector are alike, and walks the tree with a vector at a time.
/// Brute force has the same vectors without the sorting and the tree: every pixel meets every sample.
std::unique_ptr<Search> make_packet_search(const Matrix& samples, const SearchSpec& spec);

}  // namespace geo::cpu
