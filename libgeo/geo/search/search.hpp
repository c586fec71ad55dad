#pragma once

#include <memory>

#include "geo/core/backend.hpp"
#include "geo/math/neighbour.hpp"

namespace geo {

enum class SearchKind : std::uint8_t { packets, brute, kdtree, screened };

struct SearchSpec {
  SearchKind kind = SearchKind::packets;
  math::Metric metric = math::Metric::manhattan;
  int k = 1;  ///< at most the number of samples
};

/// Exact nearest neighbours among fixed samples. Every kind, on every device, finds the same ones.
class NeighbourSearch {
 public:
  virtual ~NeighbourSearch() = default;

  /// k keys for each row of `pixels`, nearest first.
  virtual Buffer<math::Neighbour> neighbours(const Matrix& pixels) const = 0;
};

/// Where and how neighbours are found.
struct SearchChoice {
  const Backend* backend = nullptr;
  SearchKind kind = SearchKind::packets;

  std::unique_ptr<NeighbourSearch> make_search(const Matrix& samples, math::Metric metric, int k) const {
    return backend->make_search(samples, {kind, metric, k});
  }
};

}  // namespace geo
