#pragma once

#include <vector>

#include "cuda/launch.cuh"
#include "geo/math/decider.hpp"
#include "geo/math/tree_view.hpp"
#include "geo/search/search.hpp"

namespace geo::gpu {

/// Pixels to search for, and what becomes of their neighbours. All pointers are the device's.
struct Query {
  const float* features = nullptr;      ///< [pixel][Search::width()]
  const std::uint8_t* valid = nullptr;  ///< null if all are
  int pixels = 0;
  math::Neighbour* neighbours = nullptr;  ///< [pixel][k]; if null, they vote instead
  math::VoteRule rule;
  math::Decider decider;
};

/// Packets, and brute force, over samples in device memory.
class Search final : public NeighbourSearch {
 public:
  Search(const Matrix& samples, const SearchSpec& spec, const Device& device);

  /// The number of features, with the zeros that the kernels want after them.
  int width() const { return tree_.width; }

  /// Device memory that `find` needs beyond its query.
  std::size_t scratch_bytes_per_pixel() const;

  /// Queues the search on `stream`.
  void find(const Query& query, Stream& stream) const;

  Buffer<math::Neighbour> neighbours(const Matrix& pixels) const override;

 private:
  DeviceArray<std::uint32_t> packet_order(const Query& query, Stream& stream) const;

  SearchSpec spec_;
  const Device& device_;
  math::TreeView tree_;
  DeviceArrays arrays_;
};

}  // namespace geo::gpu
