#include "cuda/search/search.cuh"

#include <bit>

#include "cuda/kernels.hpp"
#include "cuda/padding.hpp"
#include "cuda/search/packet_walk.cuh"
#include "cuda/sort.cuh"
#include "geo/search/tree.hpp"

namespace geo::gpu {
namespace {

constexpr int block_threads = 64;

/// Larger heaps would leave too few warps on a multiprocessor, and live in global memory.
constexpr int largest_shared_heap = 64;

/// The widths for which `NarrowPacket` is compiled.
using NarrowWidths = std::integer_sequence<int, 3, 4, 6, 7, 10, 13, 16, 24, 36>;

template <int... Widths>
int padded_width(int features, SearchKind kind, std::integer_sequence<int, Widths...>) {
  for (const int width : {Widths...}) {
    const bool suits = kind == SearchKind::packets || (kind == SearchKind::screened && width % 4 == 0);
    if (suits && width >= features) return width;
  }
  return round_up(features, 4);
}

__global__ void make_keys(math::TreeView tree, Query query, std::uint32_t invalid_key, std::uint32_t* keys,
                          std::uint32_t* rows) {
  const std::size_t row = thread_index();
  if (row >= query.pixels) return;
  rows[row] = static_cast<std::uint32_t>(row);
  if (!query.wants(row)) {
    keys[row] = invalid_key;
    return;
  }
  const float* pixel = query.features + row * tree.width;
  math::NodeRef ref = tree.root;
  while (ref >= 0) ref = tree.step(ref, pixel);
  keys[row] = tree.packet_key(~ref, pixel);
}

/// One launch: positions [first, end) of `order`, or of the pixels themselves if it is null.
struct Slice {
  const std::uint32_t* order;
  int first;
  int end;
  int k;
  Neighbour* heaps;
};

template <class Packet, bool Brute, bool SharedHeap>
__global__ void __launch_bounds__(block_threads)
    search_packets(const __grid_constant__ math::TreeView tree, const __grid_constant__ Query query, Slice slice) {
  extern __shared__ float4 shared[];
  const int lane = threadIdx.x % warp_size;
  const int warp_start = threadIdx.x - lane;
  const int position = slice.first + static_cast<int>(thread_index());
  const int last = min(position, slice.end - 1);
  const std::size_t row = Brute ? last : slice.order[last];
  const bool live = position < slice.end && query.wants(row);
  if (!__any_sync(whole_warp, live)) return;

  float* pixels = reinterpret_cast<float*>(shared);
  Neighbour* heaps = SharedHeap ? reinterpret_cast<Neighbour*>(pixels + block_threads * Packet::shared_floats)
                                : slice.heaps + static_cast<std::size_t>(blockIdx.x) * block_threads * slice.k;
  Nearest nearest({heaps + warp_start * slice.k + lane}, slice.k, math::no_neighbour);
  Packet packet(tree, query.features + row * tree.width, pixels + warp_start * Packet::shared_floats);
  if (Brute) {
    for (int leaf = 0; leaf < tree.leaves; ++leaf) packet.scan(leaf, whole_warp, nearest);
  } else {
    walk(tree, packet, live, nearest);
  }
  if (live) query.store(row, nearest.sorted(), slice.k);
}

template <class Packet, bool Brute>
void launch(const math::TreeView& tree, const Query& query, const Slice& slice, cudaStream_t stream) {
  const unsigned blocks = blocks_for(slice.end - slice.first, block_threads);
  const std::size_t pixel_bytes = block_threads * Packet::shared_floats * sizeof(float);
  if (slice.heaps) {
    search_packets<Packet, Brute, false><<<blocks, block_threads, pixel_bytes, stream>>>(tree, query, slice);
  } else {
    const std::size_t bytes = pixel_bytes + block_threads * slice.k * sizeof(Neighbour);
    search_packets<Packet, Brute, true><<<blocks, block_threads, bytes, stream>>>(tree, query, slice);
  }
  check_launch();
}

template <Metric M, int... Widths>
void launch_for_width(const math::TreeView& tree, const Query& query, const Slice& slice, cudaStream_t stream,
                      std::integer_sequence<int, Widths...>) {
  if (!slice.order) return launch<WidePacket<M>, true>(tree, query, slice, stream);
  const bool narrow =
      ((tree.width == Widths && (launch<NarrowPacket<M, Widths>, false>(tree, query, slice, stream), true)) || ...);
  if (!narrow) launch<WidePacket<M>, false>(tree, query, slice, stream);
}

}  // namespace

Search::Search(const Matrix& samples, const SearchSpec& spec, const Device& device) : spec_(spec), device_(device) {
  const int width = padded_width(samples.columns, spec.kind, NarrowWidths());
  tree_ = build_tree(samples, spec.k, {warp_size, width, spec.kind != SearchKind::brute}).view([&](const auto& host) {
    return arrays_.add(device.keep(host));
  });
  if (spec.kind == SearchKind::screened) screen_.emplace(samples, spec, width, device);
}

std::size_t Search::scratch_bytes_per_pixel() const {
  return RowSorter::bytes_per_row + (screen_ ? Screen::bytes_per_pixel : 0) +
         (spec_.k > largest_shared_heap ? spec_.k * sizeof(Neighbour) : 0);
}

DeviceArray<std::uint32_t> Search::packet_order(const Query& query, Stream& stream) const {
  RowSorter sorter(query.pixels, stream);
  const std::uint32_t invalid_key = static_cast<std::uint32_t>(tree_.leaves) << tree_.side_bits;
  make_keys<<<blocks_for(query.pixels, 256), 256, 0, stream.handle()>>>(tree_, query, invalid_key, sorter.keys(),
                                                                        sorter.rows());
  return sorter.sort(static_cast<int>(std::bit_width(invalid_key)), stream);
}

void Search::find(const Query& query, Stream& stream) const {
  if (!screen_ || !screen_->is_usable()) return walk_tree(query, stream);
  const DeviceArray<std::uint8_t> unproven = screen_->find(query, stream);
  Query rest = query;
  rest.valid = unproven.get();
  walk_tree(rest, stream);
}

void Search::walk_tree(const Query& query, Stream& stream) const {
  const bool brute = spec_.kind == SearchKind::brute;
  const DeviceArray<std::uint32_t> order = brute ? nullptr : packet_order(query, stream);

  // With few features the tree spares most of the samples.
  const double samples = static_cast<double>(tree_.leaves) * warp_size;
  const double terms_per_pixel = tree_.width * (brute || tree_.width > 16 ? samples : std::min(samples, 4e3 * spec_.k));
  const int step = pixels_per_launch(terms_per_pixel);
  const std::size_t heap_count =
      spec_.k > largest_shared_heap ? round_up(std::min(step, query.pixels), block_threads) : 0;
  const auto heaps = stream.allocate<Neighbour>(heap_count * spec_.k);
  in_launches(query.pixels, step, stream, [&](int first, int end) {
    const Slice slice{order.get(), first, end, spec_.k, heaps.get()};
    if (spec_.metric == Metric::manhattan) {
      launch_for_width<Metric::manhattan>(tree_, query, slice, stream.handle(), NarrowWidths());
    } else {
      launch_for_width<Metric::euclidean>(tree_, query, slice, stream.handle(), NarrowWidths());
    }
  });
}

Buffer<Neighbour> Search::neighbours(const Matrix& pixels) const {
  const auto stream = device_.borrow_stream();
  const std::size_t bytes_per_pixel = scratch_bytes_per_pixel() + width() * sizeof(float) + spec_.k * sizeof(Neighbour);
  const std::size_t chunk = std::clamp<std::size_t>(device_.free_memory() / 2 / bytes_per_pixel, 1024, 1 << 22);
  Buffer<Neighbour> keys(pixels.rows * spec_.k);
  for (std::size_t first = 0; first < pixels.rows; first += chunk) {
    const std::size_t count = std::min(chunk, pixels.rows - first);
    const auto features = stream->upload(padded_rows(pixels, first, count, width()).values);
    const auto found = stream->allocate<Neighbour>(count * spec_.k);
    find({.features = features.get(), .pixels = static_cast<int>(count), .neighbours = found.get()}, *stream);
    stream->download(found.get(), std::span(keys).subspan(first * spec_.k, count * spec_.k));
  }
  return keys;
}

std::unique_ptr<NeighbourSearch> make_search(const Matrix& samples, const SearchSpec& spec, const Device& device) {
  return std::make_unique<Search>(samples, spec, device);
}

}  // namespace geo::gpu
