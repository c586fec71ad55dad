#pragma once

#include <gtest/gtest.h>

#include <random>

#include "cuda/gpu.hpp"
#include "geo/core/raster.hpp"
#include "geo/cpu/instruction_sets.hpp"

namespace geo::test {

/// Runs a test on each instruction set of this CPU and on the GPU, where it is skipped if there is none.
class OnEachDevice : public testing::TestWithParam<std::string> {
 protected:
  static bool on_gpu() { return GetParam() == "GPU"; }

  void SetUp() override {
    if (!on_gpu()) return cpu::use_instruction_set(GetParam());
    if (gpu::inventory().devices.empty()) GTEST_SKIP() << "no GPU";
    gpu::start(0);
  }
  void TearDown() override { cpu::use_instruction_set(""); }
};

inline auto all_devices() {
  std::vector<std::string> names = cpu::instruction_sets();
  names.emplace_back("GPU");
  return testing::ValuesIn(names);
}

inline std::string device_suffix(const testing::TestParamInfo<std::string>& info) { return info.param; }

/// Whole values below `levels`; about one pixel in `invalid_one_in` is invalid, or none if that is 0.
inline Tile random_tile(Size size, const std::vector<PixelType>& types, unsigned levels, unsigned invalid_one_in,
                        unsigned seed) {
  std::mt19937 random(seed);
  Tile tile({0, 0, size.width, size.height}, types);
  for (std::uint8_t& valid : tile.valid) valid = invalid_one_in == 0 || random() % invalid_one_in != 0;
  for (Plane& plane : tile.bands) {
    plane.visit([&]<class T>(T* values) {
      std::generate_n(values, tile.valid.size(), [&] { return static_cast<T>(random() % levels); });
    });
  }
  return tile;
}

inline Tile crop(const Tile& whole, const Window& window) {
  Tile part(window, {});
  for (const Plane& plane : whole.bands) part.bands.emplace_back(plane.type(), window.pixels());
  for (int row = window.row; row < window.end_row(); ++row) {
    const std::size_t from = whole.window.offset(window.col, row);
    const std::size_t to = window.offset(window.col, row);
    std::copy_n(&whole.valid[from], window.width, &part.valid[to]);
    for (std::size_t band = 0; band < whole.bands.size(); ++band) {
      part.bands[band].visit(
          [&]<class T>(T* values) { std::copy_n(whole.bands[band].as<T>() + from, window.width, values + to); });
    }
  }
  return part;
}

class MemorySource final : public RasterSource {
 public:
  explicit MemorySource(Tile tile)
      : tile_(std::move(tile)), info_{"memory", {tile_.window.width, tile_.window.height}, {}, {16, 16}} {
    for (const Plane& plane : tile_.bands) info_.bands.push_back({.type = plane.type()});
  }

  const RasterInfo& info() const override { return info_; }
  Tile read(const Window& window) const override { return crop(tile_, window); }
  const Tile& whole() const { return tile_; }

 private:
  Tile tile_;
  RasterInfo info_;
};

/// Whether both are valid at the same pixels, and exactly equal there.
inline testing::AssertionResult same_pixels(const Tile& actual, const Tile& expected) {
  if (actual.window != expected.window || actual.bands.size() != expected.bands.size())
    return testing::AssertionFailure() << "shapes differ";
  for (std::size_t i = 0; i < expected.valid.size(); ++i) {
    if (actual.valid[i] != expected.valid[i]) return testing::AssertionFailure() << "validity differs at pixel " << i;
    for (std::size_t band = 0; expected.valid[i] && band < expected.bands.size(); ++band) {
      if (actual.bands[band].at(i) == expected.bands[band].at(i)) continue;
      return testing::AssertionFailure() << "band " << band << ", pixel " << i << ": " << actual.bands[band].at(i)
                                         << " is not " << expected.bands[band].at(i);
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace geo::test
