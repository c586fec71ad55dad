#pragma once

#include "cuda/launch.cuh"

namespace geo::gpu {

/// Puts row numbers in the order of their keys. A kernel fills both arrays first.
class RowSorter {
 public:
  static constexpr std::size_t bytes_per_row = 5 * sizeof(std::uint32_t);

  RowSorter(int count, const Stream& stream);
  std::uint32_t* keys() { return arrays_[0].get(); }
  std::uint32_t* rows() { return arrays_[2].get(); }

  /// By the lowest `bits` of the keys. It ends the sorter.
  DeviceArray<std::uint32_t> sort(int bits, const Stream& stream);

 private:
  int count_;
  DeviceArray<std::uint32_t> arrays_[4];
};

}  // namespace geo::gpu
