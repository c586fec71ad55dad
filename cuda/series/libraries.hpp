#pragma once

// nvCOMP 6 and nvJPEG2000 are not open source, so they are loaded where they are found, and their headers are not
// needed to build. This is the little of their C interfaces that is used. A status of 0 is success.

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

namespace geo::gpu {

struct Nvcomp {
  /// All zeros are the defaults.
  struct Options {
    int fields[16] = {};
  };

  int (*scratch_size)(std::size_t chunks, std::size_t largest_chunk, Options, std::size_t* scratch_bytes,
                      std::size_t all_chunks, cudaStream_t);
  int (*inflate)(const void* const* coded, const std::size_t* coded_bytes, const std::size_t* room,
                 std::size_t* inflated_bytes, std::size_t chunks, void* scratch, std::size_t scratch_bytes,
                 void* const* targets, Options, int* statuses, cudaStream_t);
};

struct Nvjpeg2000 {
  struct Image {
    enum Type : int { uint8, uint16 };  // NOLINT(performance-enum-size)

    void** planes;
    std::size_t* pitches;
    Type type;
    std::uint32_t components;
  };

  int (*make_handle)(void** handle);
  int (*free_handle)(void* handle);
  int (*make_state)(void* handle, void** state);
  int (*free_state)(void* state);
  int (*make_parsed)(void** parsed);
  int (*free_parsed)(void* parsed);
  int (*pad_device_memory)(std::size_t bytes, void* handle);
  int (*pad_pinned_memory)(std::size_t bytes, void* handle);
  int (*parse)(void* handle, const std::uint8_t* bytes, std::size_t size, int, int, void* parsed);
  int (*decode_tile)(void* handle, void* state, void* parsed, void* settings, std::uint32_t tile,
                     std::uint32_t resolutions, Image* target, cudaStream_t);
};

/// Null if it is not installed.
const Nvcomp* nvcomp();
const Nvjpeg2000* nvjpeg2000();

}  // namespace geo::gpu
