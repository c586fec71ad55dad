#include <cub/device/device_radix_sort.cuh>

#include "cuda/sort.cuh"

namespace geo::gpu {

RowSorter::RowSorter(int count, const Stream& stream) : count_(count) {
  for (auto& array : arrays_) array = stream.allocate<std::uint32_t>(count);
}

DeviceArray<std::uint32_t> RowSorter::sort(int bits, const Stream& stream) {
  check_launch();
  cub::DoubleBuffer<std::uint32_t> keys(arrays_[0].get(), arrays_[1].get());
  cub::DoubleBuffer<std::uint32_t> rows(arrays_[2].get(), arrays_[3].get());
  std::size_t bytes = 0;
  check(cub::DeviceRadixSort::SortPairs(nullptr, bytes, keys, rows, count_, 0, bits, stream.handle()));
  const auto scratch = stream.allocate<char>(bytes);
  check(cub::DeviceRadixSort::SortPairs(scratch.get(), bytes, keys, rows, count_, 0, bits, stream.handle()));
  return std::move(arrays_[2 + rows.selector]);
}

}  // namespace geo::gpu
