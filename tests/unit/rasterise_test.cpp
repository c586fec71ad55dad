#include "geo/io/vector/rasterise.hpp"

#include <set>

#include "support.hpp"

namespace geo::test {
namespace {

using io::Shape;
using Pixels = std::set<std::pair<int, int>>;

constexpr Window grid{0, 0, 20, 15};

Pixels pixels_of(const Shape& shape) {
  std::vector<Run> runs;
  io::rasterise(shape, grid, 0, runs);
  Pixels pixels;
  for (const Run& run : runs) {
    for (int col = run.begin; col < run.end; ++col) pixels.emplace(col, run.row);
  }
  return pixels;
}

/// Counts the edges that a ray to the right crosses.
bool holds(const std::vector<Point>& ring, Point point) {
  bool inside = false;
  for (std::size_t i = 0, j = ring.size() - 1; i < ring.size(); j = i++) {
    const Point a = ring[i];
    const Point b = ring[j];
    if ((a.y > point.y) != (b.y > point.y) && point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y))
      inside = !inside;
  }
  return inside;
}

TEST(Rasterise, APolygonTakesThePixelsWhoseCentresItHolds) {
  std::mt19937 random(5);
  std::uniform_real_distribution<double> anywhere(-5, 25);
  for (int round = 0; round < 200; ++round) {
    std::vector<Point> ring(3 + round % 6);
    for (Point& corner : ring) corner = {anywhere(random), anywhere(random)};
    Pixels expected;
    for (const Window& pixel : cut(grid, {1, 1})) {
      if (holds(ring, {pixel.col + 0.5, pixel.row + 0.5})) expected.emplace(pixel.col, pixel.row);
    }
    EXPECT_EQ(pixels_of({Shape::Kind::polygon, {ring}}), expected);
  }
}

TEST(Rasterise, ACentreOnAnEdgeGoesToThePolygonRightOfOrBelowIt) {
  EXPECT_EQ(pixels_of({Shape::Kind::polygon, {{{2.5, 3.5}, {4.5, 3.5}, {4.5, 4.5}, {2.5, 4.5}}}}),
            (Pixels{{2, 3}, {3, 3}}));
}

TEST(Rasterise, APointOnAnEdgeGoesRightAndDown) {
  EXPECT_EQ(pixels_of({Shape::Kind::point, {{{2, 3}}}}), (Pixels{{2, 3}}));
  EXPECT_EQ(pixels_of({Shape::Kind::point, {{{20, 3}}}}), Pixels());
}

TEST(Rasterise, ALineTakesThePixelsThatItPassesThrough) {
  EXPECT_EQ(pixels_of({Shape::Kind::line, {{{0.5, 0.5}, {2.5, 2.5}}}}), (Pixels{{0, 0}, {1, 1}, {2, 2}}));
  EXPECT_EQ(pixels_of({Shape::Kind::line, {{{3.5, 0.2}, {0.5, 1.7}}}}),
            (Pixels{{3, 0}, {2, 0}, {1, 0}, {1, 1}, {0, 1}}));
  EXPECT_EQ(pixels_of({Shape::Kind::line, {{{-1e9, 4.5}, {1e9, 4.5}}}}).size(), 20U);
}

}  // namespace
}  // namespace geo::test
