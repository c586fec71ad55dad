#pragma once

// What the vectorised image kernels share. All of it is inlined, and so compiled for each instruction set.

#include "geo/image/plane_view.hpp"

// The vectors of the Highway target that is being compiled. Its scalar one still has those of SSE2 or NEON.
#define GEO_VECTOR_BYTES std::max(HWY_MAX_BYTES, 16)

namespace geo::cpu {

/// The compiler's vector of `Bytes` bytes, with which the templates of math/ work on many pixels at once.
template <class T, int Bytes>
struct Lanes {
  typedef T Vector __attribute__((vector_size(Bytes)));  // NOLINT(modernize-use-using): g++ ignores it on an alias
  static constexpr int count = Bytes / sizeof(T);

  // Tuned for no CPU in particular, g++ would split a memcpy of 32 bytes in two.
  typedef T Loose __attribute__((vector_size(Bytes), aligned(1), may_alias));  // NOLINT(modernize-use-using)
  static GEO_INLINE Vector load(const void* from) { return *static_cast<const Loose*>(from); }
  static GEO_INLINE void store(Vector vector, T* to) { *reinterpret_cast<Loose*>(to) = vector; }

  /// The vectors that start every `Step` elements.
  template <int Step>
  struct Sliding {
    const T* first;
    GEO_INLINE Vector operator[](int index) const { return load(first + index * Step); }
  };

  /// Rows of several bands, band by band within each row, from column `x` on.
  struct Image {
    const T* const* lines;
    int bands;
    int x;
    GEO_INLINE Sliding<1> line(int band, int row) const { return {lines[row * bands + band] + x}; }
  };
};

/// A private copy of a block of a band and its halo, in which a kernel needs no test for an edge.
template <class Cell>
struct Patch {
  Window area;  ///< may reach beyond the image, whose edge then repeats
  Scratch<Cell> cells;

  explicit Patch(const Window& window) : area(window), cells(window.pixels()) {}
  const Cell* at(int col, int row) const { return cells.data() + area.offset(col, row); }

  /// `convert(value, valid)` makes a cell of a pixel of type `T`.
  template <class T, class Convert>
  GEO_INLINE void fill(const PlaneView& plane, Convert convert) {
    const int left = math::clamped(plane.window.col - area.col, 0, area.width - 1);
    const int count = math::clamped(plane.window.end_col() - area.col - left, 1, area.width - left);
    for (int row = 0; row < area.height; ++row) {
      const std::size_t start = plane.row_start(area.row + row) + plane.column(area.col + left);
      const T* __restrict from = plane.as<T>() + start;
      Cell* __restrict to = cells.data() + static_cast<std::size_t>(row) * area.width + left;
      if (const std::uint8_t* __restrict valid = plane.valid) {
        for (int i = 0; i < count; ++i) to[i] = convert(from[i], valid[start + i] != 0);
      } else {
        for (int i = 0; i < count; ++i) to[i] = convert(from[i], true);
      }
      std::fill(to - left, to, Cell(to[0]));
      std::fill(to + count, to - left + area.width, Cell(to[count - 1]));
    }
  }

  /// The pixels as they are, and `blank` for the invalid ones.
  GEO_INLINE void fill_values(const PlaneView& plane, Cell blank) {
    const Blanking convert{blank};
    switch (plane.type) {
      case PixelType::uint8: return fill<std::uint8_t>(plane, convert);
      case PixelType::uint16: return fill<std::uint16_t>(plane, convert);
      case PixelType::int16: return fill<std::int16_t>(plane, convert);
      case PixelType::int32: return fill<std::int32_t>(plane, convert);
      case PixelType::uint32: return fill<std::uint32_t>(plane, convert);
      case PixelType::int8: return fill<std::int8_t>(plane, convert);
      case PixelType::float32: return fill<float>(plane, convert);
      default: return fill<double>(plane, convert);
    }
  }

 private:
  struct Blanking {
    Cell blank;
    template <class T>
    GEO_INLINE Cell operator()(T value, bool valid) const {
      return valid ? static_cast<Cell>(value) : blank;
    }
  };
};

/// `block` with its width made a whole number of vectors.
constexpr Window widened(const Window& block, int lanes) {
  return {block.col, block.row, round_up(block.width, lanes), block.height};
}

}  // namespace geo::cpu
