#pragma once

#include <optional>

#include "geo/search/search.hpp"

// Which search suits a job, and what it costs. Times follow the benchmark's figures for one core of a Xeon.
namespace geo {

/// One subtraction and addition, in a vectorised loop.
inline constexpr double seconds_per_term = 5e-11;

/// `wanted`, or else the quickest for so many samples and features.
SearchKind choose_search(std::optional<SearchKind> wanted, std::size_t samples, int features);

/// About how long one core takes to find a pixel's neighbours and count their votes.
double search_seconds(const SearchSpec& spec, std::size_t samples, int features);

/// The most host memory that a search among so many samples takes, while it is built and afterwards.
std::size_t search_bytes(std::size_t samples, int features);

}  // namespace geo
