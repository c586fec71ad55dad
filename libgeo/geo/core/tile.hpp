#pragma once

#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <vector>

#include "geo/core/buffer.hpp"
#include "geo/core/pixel_type.hpp"
#include "geo/core/window.hpp"

namespace geo {

/// Pixels of one plot or parcel that follow each other in a plane.
struct OwnedPixels {
  std::uint32_t first;
  std::uint32_t length;
  std::uint32_t owner;
};

/// A GPU's memory.
class DeviceMemory {
 public:
  virtual ~DeviceMemory() = default;

  /// Copies the `pixels` of each of its `planes` to a target on the host.
  virtual void pick(std::span<const float* const> planes, std::span<const std::uint32_t> pixels,
                    std::span<float* const> targets) const = 0;
  /// Adds up the values and their squares in groups of `stretches`, each of which ends where the next `starts`. The
  /// result is [group][plane][those two].
  virtual Buffer<double> sum(std::span<const float* const> planes, std::span<const OwnedPixels> stretches,
                             std::span<const std::uint32_t> starts) const = 0;
};

/// Floats that have been computed there.
struct DeviceValues {
  const DeviceMemory* memory = nullptr;
  std::shared_ptr<const float> address;
};

/// One band of a tile, row by row, in its own pixel type.
class Plane {
 public:
  Plane(PixelType type, std::size_t pixels) : type_(type), bytes_(pixels * size_of(type)) {}
  /// It has no bytes on the host. A kernel of that GPU takes it as it is, and others `pick` what they need.
  explicit Plane(DeviceValues values) : type_(PixelType::float32), on_device_(std::move(values)) {}

  PixelType type() const { return type_; }
  const DeviceValues& on_device() const { return on_device_; }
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

  /// Where each band has nodata of its own, this stands in for the tile's mask.
  Buffer<std::uint8_t> valid;

 private:
  PixelType type_;
  Buffer<std::uint8_t> bytes_;
  DeviceValues on_device_;
};

/// What a cloud mask says of a pixel. `cloud` includes shadow; `unknown` is beyond the swath, or otherwise masked.
enum class Sky : std::uint8_t { unknown, clear, cloud };

/// The pixels of a window. Where `valid` is 0 the bands hold no meaningful value; elsewhere it is 1.
/// The tiles of an image whose bands are filtered one by one have no common mask: see `mask_of`.
struct Tile {
  Window window;
  std::vector<Plane> bands;
  Buffer<std::uint8_t> valid;
  Buffer<Sky> sky;                  ///< empty unless the scene has a cloud mask
  bool may_stay_on_device = false;  ///< in a tile that says what is wanted: the planes that answer it may

  Tile() = default;
  Tile(const Window& area, std::span<const PixelType> types) : window(area), valid(area.pixels()) {
    for (const PixelType type : types) bands.emplace_back(type, area.pixels());
  }

  /// Null if all the band's pixels are valid.
  const std::uint8_t* mask_of(std::size_t band) const {
    const Buffer<std::uint8_t>& mask = bands[band].valid.empty() ? valid : bands[band].valid;
    return mask.empty() ? nullptr : mask.data();
  }
};

/// The values of some pixels, in a plane on the host for each of `bands`, or of all bands.
std::vector<Plane> pick(const Tile& tile, std::span<const std::uint32_t> pixels, std::span<const int> bands);
std::vector<Plane> pick(const Tile& tile, std::span<const std::uint32_t> pixels);

/// Whether `valid`, which covers `window`, has a 1 in `part` of it.
inline bool any_valid(const std::uint8_t* valid, const Window& window, const Window& part) {
  for (int row = part.row; row < part.end_row(); ++row) {
    if (std::memchr(valid + window.offset(part.col, row), 1, part.width)) return true;
  }
  return false;
}

inline bool any_valid(const Tile& tile, const Window& part) { return any_valid(tile.valid.data(), tile.window, part); }

/// Copies the pixels that two row-major arrays have in common.
template <class Byte>
void copy_pixels(const Byte* from, const Window& source, Byte* to, const Window& target, std::size_t pixel_bytes = 1) {
  const Window common = intersection(source, target);
  for (int row = common.row; row < common.end_row() && !common.empty(); ++row) {
    std::copy_n(from + source.offset(common.col, row) * pixel_bytes, common.width * pixel_bytes,
                to + target.offset(common.col, row) * pixel_bytes);
  }
}

/// A tile without bands, with the mask that `wanted` has in `part` of its window.
inline Tile wanted_part(const Tile& wanted, const Window& part) {
  Tile result(part, {});
  result.may_stay_on_device = wanted.may_stay_on_device;
  copy_pixels(wanted.valid.data(), wanted.window, result.valid.data(), part);
  return result;
}

/// Copies the pixels that two tiles with the same bands, and a common mask, share.
inline void paste(const Tile& from, Tile& to) {
  copy_pixels(from.valid.data(), from.window, to.valid.data(), to.window);
  for (std::size_t band = 0; band < from.bands.size(); ++band) {
    copy_pixels(from.bands[band].bytes().data(), from.window, to.bands[band].bytes().data(), to.window,
                size_of(from.bands[band].type()));
  }
}

}  // namespace geo
