#include "cuda/launch.cuh"
#include "cuda/series/decoding.hpp"
#include "cuda/series/libraries.hpp"
#include "geo/core/parallel.hpp"

namespace geo::gpu {
namespace {

constexpr int threads_per_chunk = 512;
constexpr unsigned adler_modulus = 65521;
constexpr std::size_t zlib_header_bytes = 2;
constexpr std::size_t zlib_checksum_bytes = 4;

/// A block whose DEFLATE stream is on the device.
struct Chunk {
  const std::uint8_t* coded = nullptr;
  std::size_t coded_bytes = 0;
  std::uint32_t checksum = 0;
  std::uint8_t* values = nullptr;
  int rows = 0;
  int row_bytes = 0;
  int value_bytes = 0;
  int samples = 0;
  bool is_differenced = false;
  std::uint8_t* is_done = nullptr;  ///< on the host

  __host__ __device__ std::size_t bytes() const { return static_cast<std::size_t>(rows) * row_bytes; }
};

/// Adler-32 (RFC 1950) is two sums, of the bytes and of each times its distance from the end. The whole block calls
/// this, and its first thread gets the answer.
__device__ bool has_its_checksum(const Chunk& chunk) {
  __shared__ unsigned long long totals[2];
  if (threadIdx.x < 2) totals[threadIdx.x] = 0;
  __syncthreads();
  const std::size_t bytes = chunk.bytes();
  unsigned long long sum = 0;
  unsigned long long weighted = 0;
  for (std::size_t at = 4 * threadIdx.x; at + 4 <= bytes; at += 4 * threads_per_chunk) {
    const unsigned word = *reinterpret_cast<const unsigned*>(chunk.values + at);
    const unsigned of_word = __dp4a(word, 0x01010101U, 0U);
    sum += of_word;
    weighted += (bytes - at) * of_word - __dp4a(word, 0x03020100U, 0U);
  }
  if (const std::size_t at = bytes / 4 * 4 + threadIdx.x; at < bytes) {
    sum += chunk.values[at];
    weighted += (bytes - at) * chunk.values[at];
  }
  atomicAdd(&totals[0], sum);
  atomicAdd(&totals[1], weighted);
  __syncthreads();
  return ((bytes + totals[1]) % adler_modulus << 16 | (1 + totals[0]) % adler_modulus) == chunk.checksum;
}

/// A warp takes one band of one row at a time.
template <class T>
__device__ void undo_differences(const Chunk& chunk) {
  const int lane = threadIdx.x % warp_size;
  const int width = chunk.row_bytes / sizeof(T) / chunk.samples;
  for (int line = threadIdx.x / warp_size; line < chunk.rows * chunk.samples; line += threads_per_chunk / warp_size) {
    T* values = reinterpret_cast<T*>(chunk.values + line / chunk.samples * chunk.row_bytes) + line % chunk.samples;
    unsigned before = 0;
    for (int col = lane; col - lane < width; col += warp_size) {
      unsigned sum = col < width ? values[col * chunk.samples] : 0;
      for (int step = 1; step < warp_size; step *= 2) {
        const unsigned left = __shfl_up_sync(whole_warp, sum, step);
        if (lane >= step) sum += left;
      }
      if (col < width) values[col * chunk.samples] = static_cast<T>(before + sum);
      before += __shfl_sync(whole_warp, sum, warp_size - 1);
    }
  }
}

/// A block of threads for each chunk.
__global__ void __launch_bounds__(threads_per_chunk)
    finish_chunks(const Chunk* chunks, const std::size_t* inflated_bytes, const int* statuses, std::uint8_t* is_whole) {
  const Chunk chunk = chunks[blockIdx.x];
  const bool is_inflated = statuses[blockIdx.x] == 0 && inflated_bytes[blockIdx.x] == chunk.bytes();
  const bool is_right = is_inflated && has_its_checksum(chunk);
  if (threadIdx.x == 0) is_whole[blockIdx.x] = is_right;
  if (!is_right || !chunk.is_differenced) return;
  if (chunk.value_bytes == 1) {
    undo_differences<std::uint8_t>(chunk);
  } else {
    undo_differences<std::uint16_t>(chunk);
  }
}

/// Whether it starts as a zlib stream of DEFLATE without a dictionary does.
bool is_zlib(std::span<const std::uint8_t> coded) {
  if (coded.size() <= zlib_header_bytes + zlib_checksum_bytes) return false;
  return (coded[0] & 0x0f) == 8 && (coded[1] & 0x20) == 0 && (coded[0] << 8 | coded[1]) % 31 == 0;
}

/// Sends the streams of `part` to the places that its `chunks` have.
void upload_streams(const Decoding& part, std::span<Chunk> chunks, const Device& device) {
  const auto stream = device.borrow_stream();
  Stream::Copier copier(*stream);
  part.raster->fetch(part.blocks, [&](std::size_t position, std::span<const std::uint8_t> coded) {
    if (!is_zlib(coded)) return;
    Chunk& chunk = chunks[position];
    chunk.coded_bytes = coded.size() - zlib_header_bytes - zlib_checksum_bytes;
    for (const std::uint8_t byte : coded.last(zlib_checksum_bytes)) chunk.checksum = chunk.checksum << 8 | byte;
    copier.copy(const_cast<std::uint8_t*>(chunk.coded), coded.subspan(zlib_header_bytes, chunk.coded_bytes));
  });
  copier.finish();
}

void inflate_chunks(const std::vector<Chunk>& chunks, const Device& device) {
  std::vector<const void*> coded;
  std::vector<void*> targets;
  std::vector<std::size_t> coded_bytes;
  std::vector<std::size_t> room;
  std::size_t all_bytes = 0;
  for (const Chunk& chunk : chunks) {
    coded.push_back(chunk.coded);
    coded_bytes.push_back(chunk.coded_bytes);
    targets.push_back(chunk.values);
    all_bytes += room.emplace_back(chunk.bytes());
  }
  const auto stream = device.borrow_stream();
  std::size_t scratch_bytes = 0;
  if (nvcomp()->scratch_size(chunks.size(), std::ranges::max(room), {}, &scratch_bytes, all_bytes, stream->handle()) !=
      0)
    return;
  const auto scratch = stream->allocate<std::uint8_t>(scratch_bytes);
  const auto inflated_bytes = stream->allocate_zeros<std::size_t>(chunks.size());
  const auto statuses = stream->allocate_zeros<int>(chunks.size());
  const auto is_whole = stream->allocate<std::uint8_t>(chunks.size());
  const auto resident_chunks = stream->upload(chunks);
  const int launched = nvcomp()->inflate(
      stream->upload(coded).get(), stream->upload(coded_bytes).get(), stream->upload(room).get(), inflated_bytes.get(),
      chunks.size(), scratch.get(), scratch_bytes, stream->upload(targets).get(), {}, statuses.get(), stream->handle());
  if (launched != 0) return stream->wait();
  finish_chunks<<<chunks.size(), threads_per_chunk, 0, stream->handle()>>>(resident_chunks.get(), inflated_bytes.get(),
                                                                           statuses.get(), is_whole.get());
  check_launch();
  std::vector<std::uint8_t> results(chunks.size());
  stream->download(is_whole.get(), std::span(results));
  for (std::size_t i = 0; i < chunks.size(); ++i) *chunks[i].is_done = results[i];
}

/// One warp inflates a block, some forty times as slowly as a core. So the GPU is only quicker with many blocks.
bool is_worth_it(std::span<Decoding* const> parts) {
  constexpr std::size_t blocks_for_each_thread = 8;
  std::size_t all = 0;
  std::size_t largest = 1;
  for (const Decoding* part : parts) {
    all += part->blocks.size() * part->raster->layout().block_bytes();
    largest = std::max(largest, part->raster->layout().block_bytes());
  }
  return all / largest >= blocks_for_each_thread * thread_count();
}

}  // namespace

void inflate_blocks(std::span<Decoding> all, const Device& device) {
  std::vector<Decoding*> parts;
  for (Decoding& part : all) {
    if (part.codec.kind == Codec::Kind::deflate) parts.push_back(&part);
  }
  if (!is_worth_it(parts) || !nvcomp()) return;

  std::size_t coded_bytes = 0;
  for (const Decoding* part : parts) {
    for (const int block : part->blocks) coded_bytes += aligned(part->raster->coded_bytes(block));
  }
  const std::shared_ptr<std::uint8_t> streams = device.allocate_shared(coded_bytes + aligned(1));
  const std::uint8_t* next_stream = streams.get();
  std::vector<Chunk> chunks;
  std::vector<std::size_t> first_chunks;
  for (Decoding* part : parts) {
    const BlockLayout& layout = part->raster->layout();
    first_chunks.push_back(chunks.size());
    for (std::size_t position = 0; position < part->blocks.size(); ++position) {
      chunks.push_back({.coded = next_stream,
                        .values = part->targets[position],
                        .rows = part->raster->rows_of(part->blocks[position]),
                        .row_bytes = static_cast<int>(layout.row_bytes()),
                        .value_bytes = static_cast<int>(size_of(layout.type)),
                        .samples = layout.samples,
                        .is_differenced = part->codec.is_differenced,
                        .is_done = &part->is_done[position]});
      next_stream += aligned(part->raster->coded_bytes(part->blocks[position]));
    }
  }
  parallel_each(parts.size(),
                [&](std::size_t i) { upload_streams(*parts[i], std::span(chunks).subspan(first_chunks[i]), device); });
  std::erase_if(chunks, [](const Chunk& chunk) { return chunk.coded_bytes == 0; });
  // The longest go first, so that they do not run on alone.
  std::ranges::sort(chunks, std::greater(), &Chunk::coded_bytes);
  if (!chunks.empty()) inflate_chunks(chunks, device);
}

}  // namespace geo::gpu
