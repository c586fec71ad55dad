#pragma once

#include <gtest/gtest.h>

#include <random>

#include "cuda/gpu.hpp"
#include "geo/core/instruction_sets.hpp"
#include "geo/core/raster.hpp"
#include "geo/engine/cpu_backend.hpp"
#include "geo/image/cpu/kernels.hpp"
#include "geo/learn/cpu/classify_kernel.hpp"
#include "geo/learn/method.hpp"

/// Skips the test if there is no GPU, or fails it if the environment has LANDSIFT_REQUIRE_GPU.
#define GEO_REQUIRE_GPU()                                                           \
  do {                                                                              \
    const geo::GpuInventory gpus = geo::gpu::inventory();                           \
    if (!gpus.devices.empty()) break;                                               \
    if (std::getenv("LANDSIFT_REQUIRE_GPU")) FAIL() << "no GPU: " << gpus.why_none; \
    GTEST_SKIP() << "no GPU";                                                       \
  } while (false)

namespace geo::test {

/// Runs a test on each instruction set of this CPU and on the GPU, where it is skipped if there is none.
class OnEachDevice : public testing::TestWithParam<std::string> {
 protected:
  static bool on_gpu() { return GetParam() == "GPU"; }

  void SetUp() override {
    if (!on_gpu()) return cpu::use_instruction_set(GetParam());
    GEO_REQUIRE_GPU();
    gpu_ = gpu::open(0);
  }
  void TearDown() override { cpu::use_instruction_set(""); }

  const Backend& backend() const { return gpu_ ? *gpu_ : cpu::backend(); }

  template <class Job>
  std::unique_ptr<Kernel> kernel_for(const Job& job) const {
    return backend().make_kernel(job);
  }

 private:
  std::unique_ptr<Backend> gpu_;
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
  paste(whole, part);
  return part;
}

/// Moves the tile's mask to its bands, as an image has it; where all are valid there is then none.
inline Tile as_image(Tile tile) {
  for (Plane& plane : tile.bands) {
    if (std::ranges::count(tile.valid, 0) > 0) plane.valid = tile.valid;
  }
  tile.valid.clear();
  return tile;
}

/// The kernel's result for `output`, made in tiles from `whole`, with band 0's mask as the common one.
inline Tile run_in_tiles(const Kernel& kernel, const Tile& whole, const Window& output, Size size, bool image = false) {
  Tile result;
  for (const Window& window : cut(output, size)) {
    Tile input = crop(whole, intersection(kernel.input_window(window), whole.window));
    Tile part = kernel.run(image ? as_image(std::move(input)) : std::move(input), window);
    if (part.valid.empty()) part.valid = part.bands[0].valid;
    if (part.valid.empty()) part.valid.assign(window.pixels(), 1);
    if (result.bands.empty()) {
      result = Tile(output, {});
      for (const Plane& plane : part.bands) result.bands.emplace_back(plane.type(), output.pixels());
    }
    paste(part, result);
  }
  return result;
}

inline const std::vector<PixelType> all_types{PixelType::uint8,   PixelType::uint16, PixelType::int16,
                                              PixelType::int32,   PixelType::uint32, PixelType::int8,
                                              PixelType::float32, PixelType::float64};

/// Values over the whole range of a small type, and of both signs and all digits in the others.
inline Tile varied_tile(Size size, PixelType type, unsigned invalid_one_in, unsigned seed) {
  Tile tile = random_tile(size, {type}, 1, invalid_one_in, seed);
  std::mt19937 random(seed);
  tile.bands[0].visit([&]<class T>(T* values) {
    std::generate_n(values, tile.valid.size(), [&] {
      if constexpr (std::is_integral_v<T>) return static_cast<T>(random());
      return static_cast<T>(std::uniform_real_distribution(-1e3, 1e3)(random));
    });
  });
  return tile;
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

/// As two courses through time, with the last band undated.
inline std::vector<Band> dated(std::vector<Band> bands) {
  for (std::size_t index = 0; index + 1 < bands.size(); ++index) {
    bands[index].period = std::to_string(1000 + index / 2);
    bands[index].course = index % 2 == 0 ? "red" : "nir";
  }
  return bands;
}

/// Its sizes fill no whole number of vectors or blocks.
inline Recipe quick_recipe(const Method& method) {
  Recipe recipe{method.about.name,
                {{"trees", "23"},
                 {"hidden", "37,19"},
                 {"widths", "16,32,16"},
                 {"epochs", method.about.needs_surroundings ? "1" : "3"}}};
  std::erase_if(recipe.options, [&](const auto& option) { return !method.find_option(option.first); });
  return recipe;
}

}  // namespace geo::test
