#pragma once

#include "geo/search/cpu_search.hpp"

namespace geo::cpu {

/// Shortlists samples by their byte codes, and scores those exactly. The few pixels for which that proves nothing go
/// to the packet search.
std::unique_ptr<Search> make_screened_search(const Matrix& samples, const SearchSpec& spec);

}  // namespace geo::cpu
