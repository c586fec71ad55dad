#include "mosaic.hpp"

#include <cmath>

#include "geo/core/parallel.hpp"
#include "geo/core/random.hpp"

namespace bench {
namespace {

/// Nearly normal: the sum of four uniform draws, scaled to a variance of 1.
double normal(std::uint64_t stream, std::uint64_t item) {
  const std::uint64_t bits = geo::random_rank(stream, item);
  const auto sum = static_cast<double>((bits & 0xffff) + (bits >> 16 & 0xffff) + (bits >> 32 & 0xffff) + (bits >> 48));
  return (sum / 65535 - 2) * std::sqrt(3.0);
}

double blend(double own, double next, double shift) { return own + (next - own) * std::abs(shift); }

double half_pixel_shift(std::uint64_t stream, std::uint64_t copy) {
  return static_cast<double>(geo::random_rank(stream, copy) >> 11) * 0x1p-53 - 0.5;
}

}  // namespace

Mosaic::Mosaic(const geo::RasterSource& original, geo::Size size)
    : info_(original.info()), original_(original.read(original.info().grid.window())) {
  info_.grid.width = size.width;
  info_.grid.height = size.height;
  info_.block = {256, 256};
  for (const geo::Plane& band : original_.bands) {
    double sum = 0;
    double count = 0;
    for (std::size_t i = 0; i < original_.valid.size(); ++i) {
      sum += original_.valid[i] ? band.at(i) : 0;
      count += original_.valid[i];
    }
    noise_.push_back(band.type() == geo::PixelType::uint8 ? 1 : sum / count / 100);
  }
}

void Mosaic::fill(const geo::Window& part, geo::Tile& tile) const {
  const geo::Window& frame = original_.window;
  const std::uint64_t copy = part.row / frame.height * 100'000 + part.col / frame.width;
  const double dx = half_pixel_shift(1, copy);
  const double dy = half_pixel_shift(2, copy);
  for (std::size_t band = 0; band < tile.bands.size(); ++band) {
    const double gain = 1 + 0.02 * normal(3, copy * 1024 + band);
    tile.bands[band].visit([&]<class T>(T* to) {
      const T* from = original_.bands[band].as<T>();
      for (int row = part.row; row < part.end_row(); ++row) {
        for (int col = part.col; col < part.end_col(); ++col) {
          const std::size_t own = frame.offset(col % frame.width, row % frame.height);
          const auto at = [&](int right, int down) -> double {
            const std::size_t other =
                frame.offset(std::clamp(col % frame.width + (dx < 0 ? -right : right), 0, frame.width - 1),
                             std::clamp(row % frame.height + (dy < 0 ? -down : down), 0, frame.height - 1));
            return from[original_.valid[other] ? other : own];
          };
          const double value = blend(blend(at(0, 0), at(1, 0), dx), blend(at(0, 1), at(1, 1), dx), dy);
          const double noisy = value * gain + noise_[band] * normal(4 + band, info_.grid.window().offset(col, row));
          const std::size_t pixel = tile.window.offset(col, row);
          to[pixel] = static_cast<T>(
              std::is_integral_v<T> ? std::clamp<double>(std::round(noisy), 1, std::numeric_limits<T>::max()) : noisy);
          tile.valid[pixel] = original_.valid[own];
        }
      }
    });
  }
}

geo::Tile Mosaic::read(const geo::Window& window) const {
  geo::Tile tile(window, geo::types_of(info_.bands));
  std::vector<geo::Window> parts;
  for (const geo::Window& copy : geo::cut(window, {original_.window.width, original_.window.height})) {
    std::ranges::copy(geo::cut(copy, {info_.grid.width, 64}), std::back_inserter(parts));
  }
  geo::parallel_each(parts.size(), [&](std::size_t i) { fill(parts[i], tile); });
  return tile;
}

}  // namespace bench
