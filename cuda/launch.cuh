#pragma once

#include <algorithm>

#include "cuda/runtime.hpp"
#include "geo/core/cancel.hpp"
#include "geo/core/window.hpp"

namespace geo::gpu {

inline constexpr int warp_size = 32;
inline constexpr unsigned whole_warp = 0xffffffff;

inline void check_launch() { check(cudaGetLastError()); }

inline unsigned blocks_for(std::size_t threads, unsigned block) {
  return static_cast<unsigned>((threads + block - 1) / block);
}

__device__ inline std::size_t thread_index() { return static_cast<std::size_t>(blockIdx.x) * blockDim.x + threadIdx.x; }

/// A launch cannot be interrupted, so each is kept to some tenths of a second.
inline int pixels_per_launch(double terms_per_pixel) {
  return static_cast<int>(std::clamp(2e12 / terms_per_pixel, 65536.0, 1e8));
}

/// Calls `launch(first, end)` for each `step` pixels, and honours cancelling in between.
template <class Launch>
void in_launches(int pixels, int step, Stream& stream, Launch launch) {
  for (int first = 0; first < pixels; first += step) {
    if (first > 0) stream.wait();
    throw_if_cancelled();
    launch(first, std::min(pixels, first + step));
  }
}

/// Gives each block of a one-dimensional grid a rectangle of a window, which may reach beyond its right and bottom.
struct Blocks {
  Window window;
  Size size;
  int across;

  Blocks(const Window& whole, Size each) : window(whole), size(each), across(divide_up(whole.width, each.width)) {}
  __host__ __device__ unsigned count() const { return across * divide_up(window.height, size.height); }
  __device__ Window operator[](unsigned index) const {
    return {window.col + static_cast<int>(index % across) * size.width,
            window.row + static_cast<int>(index / across) * size.height, size.width, size.height};
  }
};

/// Neighbouring pixels that are loaded or stored by one instruction, or two.
template <class T, int Count>
struct alignas(std::min<std::size_t>(Count * sizeof(T), 16)) PixelRun {
  T at[Count];

  __device__ static PixelRun load(const T* first) { return *reinterpret_cast<const PixelRun*>(first); }
  /// Of 8 bytes or more. A plain assignment would be split into its pixels.
  __device__ void store(T* first) const {
    std::conditional_t<alignof(PixelRun) == 16, uint4, uint2> words[sizeof at / alignof(PixelRun)];
    memcpy(words, at, sizeof at);
#pragma unroll
    for (int i = 0; i < sizeof words / sizeof words[0]; ++i)
      __stwb(reinterpret_cast<decltype(&words[0])>(first) + i, words[i]);
  }
};

}  // namespace geo::gpu
