#include "cuda/search/screen.cuh"

#include <bit>

#include "cuda/padding.hpp"
#include "cuda/search/screened_packet.cuh"
#include "geo/search/screen_index.hpp"

namespace geo::gpu {
namespace {

using math::Metric;

// A block is one warp. So many share a multiprocessor's registers.
constexpr int warps_per_multiprocessor = 16;
constexpr int list_capacity = ScreenedPacket<Metric::manhattan>::Shortlist::capacity;
/// The lists of one search take at most this share of the free memory.
constexpr std::size_t memory_share = 16;
/// A term between codes costs at most this share of one between floats.
constexpr double term_cost = 0.1;

/// A packet's codes come first in shared memory.
std::size_t code_bytes(const math::ScreenView& screen) {
  return (screen.samples.words + screen.outlines.words + 1) * warp_size * sizeof(std::uint32_t);
}
std::size_t search_shared_bytes(const math::ScreenView& screen, int k) {
  return code_bytes(screen) + sizeof(Exchange) + k * warp_size * sizeof(std::uint32_t);
}

__device__ PacketCodes shared_codes(const math::ScreenView& screen) {
  extern __shared__ uint4 shared[];
  auto* codes = reinterpret_cast<std::uint32_t*>(shared);
  std::uint32_t* outlines = codes + screen.samples.words * warp_size;
  return {codes, reinterpret_cast<int*>(outlines + screen.outlines.words * warp_size), outlines};
}

/// Finds each pixel's nearest centre.
template <Metric M>
__global__ void __launch_bounds__(warp_size)
    make_keys(const __grid_constant__ math::ScreenView screen, const __grid_constant__ Query query, int* homes,
              std::uint32_t* keys, std::uint32_t* rows) {
  const std::size_t row = math::lesser<std::size_t>(thread_index(), query.pixels - 1);
  const PacketCodes codes = shared_codes(screen);
  codes.encode<M>(screen, query.features + row * screen.width);
  int least[CodeSums::pixels];  // the sum, and below it the slot
  int blocks[CodeSums::pixels] = {};
  for (int& sum : least) sum = INT_MAX;
  const int count = __any_sync(whole_warp, query.wants(row)) ? screen.centres.blocks() : 0;
  for (int block = 0; block < count; ++block) {
    const CodeSums sums = CodeSums::of<M>(codes, screen.centres, block);
    int own = 0;
    CodeSums::each([&](int pixel, int slot) {
      own = min(slot == 0 ? least[pixel] : own, sums.at[pixel][slot] * CodeSums::slots + slot);
      if (slot + 1 < CodeSums::slots) return;
      blocks[pixel] = own < least[pixel] ? block : blocks[pixel];
      least[pixel] = own;
    });
  }
  unsigned long long nearest = 0;  // the sum, and below it the cluster
#pragma unroll
  for (int pixel = 0; pixel < CodeSums::pixels; ++pixel) {
    const int cluster = blocks[pixel] * warp_size + CodeSums::first_slot() + least[pixel] % CodeSums::slots;
    auto key = static_cast<unsigned long long>(least[pixel] / CodeSums::slots) << 32 | cluster;
    for (int apart = 1; apart < CodeSums::pixels; apart *= 2) key = min(key, __shfl_xor_sync(whole_warp, key, apart));
    if (pixel == threadIdx.x % CodeSums::pixels) nearest = key;
  }
  if (thread_index() >= query.pixels) return;
  const int home = query.wants(row) ? min(static_cast<int>(nearest), screen.centres.points - 1) : screen.centres.points;
  homes[row] = home;
  keys[row] = math::ScreenView::packet_key(home, static_cast<int>(nearest >> 32));
  rows[row] = static_cast<std::uint32_t>(row);
}

/// One launch: the positions [first, end) of `order`.
struct Slice {
  const std::uint32_t* order;
  const int* homes;
  int first;
  int end;
  int k;
  int* taken;                   ///< how many positions the warps have taken
  math::Neighbour* nearest;     ///< [warp][k][lane]
  math::Candidate* candidates;  ///< [warp][capacity][lane]
  std::uint8_t* unproven;
};

template <Metric M>
__global__ void __launch_bounds__(warp_size, warps_per_multiprocessor)
    search_packets(const __grid_constant__ math::ScreenView screen, const __grid_constant__ Query query,
                   const __grid_constant__ Slice slice) {
  using Shortlist = typename ScreenedPacket<M>::Shortlist;
  const int lane = threadIdx.x;
  const PacketCodes codes = shared_codes(screen);
  auto* exchange = reinterpret_cast<Exchange*>(codes.terms + warp_size);
  const typename Shortlist::Storage storage{{reinterpret_cast<std::uint32_t*>(exchange + 1) + lane},
                                            {slice.nearest + blockIdx.x * slice.k * warp_size + lane},
                                            {slice.candidates + blockIdx.x * list_capacity * warp_size + lane}};
  for (;;) {
    const int first = slice.first + __shfl_sync(whole_warp, lane == 0 ? atomicAdd(slice.taken, warp_size) : 0, 0);
    if (first >= slice.end) return;
    const std::size_t row = slice.order[min(first + lane, slice.end - 1)];
    const bool live = first + lane < slice.end && query.wants(row);
    if (!__any_sync(whole_warp, live)) return;  // the invalid pixels come last

    const float* pixel = query.features + row * screen.width;
    Shortlist list(screen, pixel, codes.encode<M>(screen, pixel), slice.k, storage);
    if (M == Metric::manhattan && screen.groups) codes.draw_outlines(screen);
    if (!live) list.stop();
    bool left = live;
    do {
      ScreenedPacket<M>(screen, codes, *exchange, list).search(slice.homes[slice.order[first]]);
      if (list.finish()) {
        query.store(row, list.nearest(), slice.k);
        list.stop();
        left = false;
      }
    } while (!__all_sync(whole_warp, list.stopped()));
    if (left) slice.unproven[row] = 1;
  }
}

auto* key_kernel(Metric metric) {
  return metric == Metric::manhattan ? make_keys<Metric::manhattan> : make_keys<Metric::euclidean>;
}
auto* search_kernel(Metric metric) {
  return metric == Metric::manhattan ? search_packets<Metric::manhattan> : search_packets<Metric::euclidean>;
}

int attribute(cudaDeviceAttr name, const Device& device) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, name, device.index()));
  return value;
}

}  // namespace

Screen::Screen(const Matrix& samples, const SearchSpec& spec, int width, const Device& device) : spec_(spec) {
  const ScreenIndex index = build_screen_index(samples, spec.metric, spec.k, code_layout(spec.metric));
  if (index.is_coarse()) return;
  screen_ = index.view(padded_rows(samples, 0, samples.rows, width),
                       [&](const auto& host) { return arrays_.add(device.keep(host)); });

  const std::size_t shared_bytes = search_shared_bytes(screen_, spec.k);
  const int most_shared = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, device);
  if (shared_bytes > most_shared) return;
  int resident = 0;
  check(cudaFuncSetAttribute(search_kernel(spec.metric), cudaFuncAttributeMaxDynamicSharedMemorySize, most_shared));
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, search_kernel(spec.metric), warp_size, shared_bytes));
  const std::size_t list_bytes =
      warp_size * (list_capacity * sizeof(math::Candidate) + spec.k * sizeof(math::Neighbour));
  warps_ = static_cast<int>(std::min<std::size_t>(resident * attribute(cudaDevAttrMultiProcessorCount, device),
                                                  device.free_memory() / memory_share / list_bytes));
}

DeviceArray<std::uint8_t> Screen::find(const Query& query, Stream& stream) const {
  const auto homes = stream.allocate<int>(query.pixels);
  const DeviceArray<std::uint32_t> order = [&] {
    RowSorter sorter(query.pixels, stream);
    key_kernel(spec_.metric)<<<blocks_for(query.pixels, warp_size), warp_size, code_bytes(screen_), stream.handle()>>>(
        screen_, query, homes.get(), sorter.keys(), sorter.rows());
    return sorter.sort(std::bit_width<unsigned>(screen_.centres.points) + math::ScreenView::sum_bits, stream);
  }();

  const std::size_t warps = std::min<std::size_t>(warps_, blocks_for(query.pixels, warp_size));
  const auto nearest = stream.allocate<math::Neighbour>(warps * spec_.k * warp_size);
  const auto candidates = stream.allocate<math::Candidate>(warps * list_capacity * warp_size);
  auto unproven = stream.allocate_zeros<std::uint8_t>(query.pixels);
  const int step = pixels_per_launch(term_cost * screen_.samples.points * screen_.width);
  in_launches(query.pixels, step, stream, [&](int first, int end) {
    const auto taken = stream.allocate_zeros<int>(1);
    const Slice slice{order.get(),   homes.get(),      first,         end, spec_.k, taken.get(),
                      nearest.get(), candidates.get(), unproven.get()};
    search_kernel(spec_.metric)<<<warps, warp_size, search_shared_bytes(screen_, spec_.k), stream.handle()>>>(
        screen_, query, slice);
    check_launch();
  });
  return unproven;
}

}  // namespace geo::gpu
