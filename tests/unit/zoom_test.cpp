#include "support.hpp"

namespace geo::test {
namespace {

/// Keys's cubic with a = −1/2.
double cubic(double distance) {
  const double x = std::abs(distance);
  return x < 1 ? 1.5 * x * x * x - 2.5 * x * x + 1 : x < 2 ? -0.5 * x * x * x + 2.5 * x * x - 4 * x + 2 : 0;
}

/// NaN where the nearest pixel is invalid.
double interpolate(const Tile& image, double x, double y) {
  const auto offset = [&](double col, double row) {
    return image.window.offset(std::clamp(static_cast<int>(col), 0, image.window.width - 1),
                               std::clamp(static_cast<int>(row), 0, image.window.height - 1));
  };
  const std::size_t nearest = offset(std::floor(x + 0.5), std::floor(y + 0.5));
  double sum = image.valid[nearest] ? 0 : NAN;
  for (int tap = 0; tap < 16; ++tap) {
    const int down = tap / 4;
    const double col = std::floor(x) + tap % 4 - 1;
    const double row = std::floor(y) + down - 1;
    sum +=
        cubic(x - col) * cubic(y - row) * image.bands[0].at(image.valid[offset(col, row)] ? offset(col, row) : nearest);
  }
  return sum;
}

using Zooming = OnEachDevice;

TEST_P(Zooming, IsCatmullRomInAnyTiles) {
  for (const PixelType type : all_types) {
    for (const auto& [factor, on_nodes] : {std::pair(2.0, false), {1.0, false}, {2.7, false}, {3.0, true}}) {
      for (const unsigned invalid_one_in : {0, 7}) {
        const Tile image = varied_tile({36, 21}, type, invalid_one_in, 1);
        const Zoom job({36, 21}, factor, on_nodes, {{.type = type}});
        const Window output{0, 0, job.across.to, job.down.to};
        const Tile actual = run_in_tiles(*kernel_for(job), image, output, {40, 35}, true);
        EXPECT_TRUE(same_pixels(actual, run_in_tiles(*cpu::make_kernel(job), image, output, {999, 999}, true)));
        EXPECT_TRUE(same_pixels(actual, run_in_tiles(*kernel_for(job), image, output, {999, 22}, true)));
        const auto source = [&, nodes = on_nodes](int index, const math::ZoomAxis& axis) {
          return nodes ? static_cast<double>(index) * axis.from / axis.to : (index + 0.5) * axis.from / axis.to - 0.5;
        };
        for (int i = 0; i < std::ssize(actual.valid); ++i) {
          const double expected =
              interpolate(image, source(i % output.width, job.across), source(i / output.width, job.down));
          ASSERT_EQ(actual.valid[i], std::isnan(expected) ? 0 : 1);
          if (!actual.valid[i]) continue;
          ASSERT_NEAR(actual.bands[0].at(i), std::clamp(expected, lowest_of(type), largest_of(type)),
                      is_integer(type) ? 0.5001 : 1e-4);
        }
      }
    }
  }
}

TEST_P(Zooming, NeverMakesAValidPixelNodata) {
  for (const int nodata : {0, 100, 255}) {
    Tile image = varied_tile({40, 40}, PixelType::uint8, 0, 2);
    std::ranges::replace(image.bands[0].bytes(), nodata, 7);
    const Zoom job({40, 40}, 2, false, {{.nodata = nodata}});
    const Tile actual = run_in_tiles(*kernel_for(job), image, {0, 0, 80, 80}, {80, 80}, true);
    EXPECT_EQ(std::ranges::count(actual.bands[0].bytes(), nodata), 0);
    EXPECT_TRUE(same_pixels(actual, run_in_tiles(*cpu::make_kernel(job), image, actual.window, {9, 9}, true)));
  }
}

INSTANTIATE_TEST_SUITE_P(, Zooming, all_devices(), device_suffix);

}  // namespace
}  // namespace geo::test
