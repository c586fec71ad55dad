#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geo/core/buffer.hpp"
#include "geo/core/pixel_type.hpp"
#include "geo/core/window.hpp"

namespace geo {

/// One band of a tile, row by row, in its own pixel type.
class Plane {
 public:
  Plane(PixelType type, std::size_t pixels) : type_(type), bytes_(pixels * size_of(type)) {}

  PixelType type() const { return type_; }
  std::span<std::uint8_t> bytes() { return bytes_; }
  std::span<const std::uint8_t> bytes() const { return bytes_; }

  template <class T>
  T* as() {
    return reinterpret_cast<T*>(bytes_.data());
  }
  template <class T>
  const T* as() const {
    return reinterpret_cast<const T*>(bytes_.data());
  }

  /// Calls `body` with a typed pointer to the pixels.
  template <class Body>
  decltype(auto) visit(Body&& body) {
    return with_type(type_, [&](auto zero) { return body(as<decltype(zero)>()); });
  }
  template <class Body>
  decltype(auto) visit(Body&& body) const {
    return with_type(type_, [&](auto zero) { return body(as<decltype(zero)>()); });
  }

  double at(std::size_t pixel) const {
    return visit([&](const auto* values) -> double { return values[pixel]; });
  }

 private:
  PixelType type_;
  Buffer<std::uint8_t> bytes_;
};

/// The pixels of a window. Where `valid` is 0 the bands hold no meaningful value; elsewhere it is 1.
struct Tile {
  Window window;
  std::vector<Plane> bands;
  Buffer<std::uint8_t> valid;

  Tile() = default;
  Tile(const Window& area, std::span<const PixelType> types) : window(area), valid(area.pixels()) {
    for (const PixelType type : types) bands.emplace_back(type, area.pixels());
  }
};

}  // namespace geo
