#pragma once

#include "cuda/search/query.cuh"
#include "cuda/sort.cuh"
#include "geo/math/screen.hpp"
#include "geo/search/search.hpp"

namespace geo::gpu {

/// The screened search, but for the pixels that it cannot prove.
class Screen {
 public:
  /// Of device memory that `find` takes, beside that for sorting.
  static constexpr std::size_t bytes_per_pixel = sizeof(int) + sizeof(std::uint8_t);

  /// The rows of every query will have `width` floats, a multiple of 4.
  Screen(const Matrix& samples, const SearchSpec& spec, int width, const Device& device);

  /// False if the codes are too coarse, or if a packet does not fit this device's shared memory, as on Turing with k
  /// and the features near their limits.
  bool is_usable() const { return warps_ > 0; }

  /// Queues the search, and returns a mask of the valid pixels that it leaves.
  DeviceArray<std::uint8_t> find(const Query& query, Stream& stream) const;

 private:
  SearchSpec spec_;
  math::ScreenView screen_;
  DeviceArrays arrays_;
  int warps_ = 0;  ///< that search at once, each with lists of its own
};

}  // namespace geo::gpu
