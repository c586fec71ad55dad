#include <cub/device/device_radix_sort.cuh>

#include "cuda/sort.cuh"

namespace geo::gpu {

RowSorter::RowSorter(int count, const Lane& lane) : count_(count) {
  for (auto& array : arrays_) array = lane.allocate<std::uint32_t>(count);
}

DeviceArray<std::uint32_t> RowSorter::sort(int bits, const Lane& lane) {
  check_launch();
  cub::DoubleBuffer<std::uint32_t> keys(arrays_[0].get(), arrays_[1].get());
  cub::DoubleBuffer<std::uint32_t> rows(arrays_[2].get(), arrays_[3].get());
  std::size_t bytes = 0;
  check(cub::DeviceRadixSort::SortPairs(nullptr, bytes, keys, rows, count_, 0, bits, lane.stream()));
  const auto scratch = lane.allocate<char>(bytes);
  check(cub::DeviceRadixSort::SortPairs(scratch.get(), bytes, keys, rows, count_, 0, bits, lane.stream()));
  return std::move(arrays_[2 + rows.selector]);
}

}  // namespace geo::gpu
