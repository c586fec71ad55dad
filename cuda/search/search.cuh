#pragma once

#include <optional>

#include "cuda/search/screen.cuh"
#include "geo/math/tree_view.hpp"
#include "geo/search/search.hpp"

namespace geo::gpu {

/// Any kind of search but nanoflann's, over samples in device memory.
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
  void walk_tree(const Query& query, Stream& stream) const;

  SearchSpec spec_;
  const Device& device_;
  math::TreeView tree_;
  DeviceArrays arrays_;
  std::optional<Screen> screen_;
};

}  // namespace geo::gpu
