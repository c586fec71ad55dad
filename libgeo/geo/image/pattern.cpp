#include "geo/image/pattern.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

#include "geo/core/grid.hpp"

namespace geo {

Pattern::Pattern(const Tile& square) : size_(square.window.width), bands_(static_cast<int>(square.bands.size())) {
  for (const Plane& plane : square.bands) {
    for (std::size_t i = 0; i < square.valid.size(); ++i) values_.push_back(square.valid[i] ? plane.at(i) : NAN);
  }
}

bool Pattern::is_masked() const {
  for (int cell = 0; cell < size_ * size_; ++cell) {
    if (std::isnan(values_[cell]) && in_disc(size_, cell % size_, cell / size_)) return true;
  }
  return false;
}

bool Pattern::is_flat() const {
  for (int band = 0; band < bands_; ++band) {
    double seen = NAN;
    for (int cell = 0; cell < size_ * size_; ++cell) {
      const double value = at(band, cell % size_, cell / size_);
      if (std::isnan(value) || !in_disc(size_, cell % size_, cell / size_)) continue;
      if (!std::isnan(seen) && value != seen) return false;
      seen = value;
    }
  }
  return true;
}

double Pattern::lowest() const {
  return std::reduce(values_.begin(), values_.end(), HUGE_VAL, [](double a, double b) { return std::fmin(a, b); });
}

double Pattern::highest() const {
  return std::reduce(values_.begin(), values_.end(), -HUGE_VAL, [](double a, double b) { return std::fmax(a, b); });
}

double Pattern::blend(int band, double col, double row, bool masked) const {
  const int left = std::min(static_cast<int>(col), size_ - 2);
  const int top = std::min(static_cast<int>(row), size_ - 2);
  const double u = col - left;
  const double v = row - top;
  const double cells[] = {at(band, left, top), at(band, left + 1, top), at(band, left, top + 1),
                          at(band, left + 1, top + 1)};
  const double value = (cells[0] * (1 - u) + cells[1] * u) * (1 - v) + (cells[2] * (1 - u) + cells[3] * u) * v;
  if (!std::isnan(value) || (masked && std::isnan(cells[(u < 0.5 ? 0 : 1) + (v < 0.5 ? 0 : 2)]))) return value;
  double sum = 0;
  double weights = 0;
  for (int i = 0; i < 4; ++i) {
    if (std::isnan(cells[i])) continue;
    const double weight = (i % 2 == 0 ? 1 - u : u) * (i < 2 ? 1 - v : v) + 1e-12;
    sum += weight * cells[i];
    weights += weight;
  }
  return sum / weights;
}

template <class Source>
Pattern Pattern::resampled(int size, Source source) const {
  Pattern result = *this;
  result.size_ = size;
  result.values_.resize(result.offset(bands_, 0, 0));
  const bool masked = is_masked();
  const double last = size_ - 1;
  for (int row = 0; row < size; ++row) {
    for (int col = 0; col < size; ++col) {
      const Point from = source(col, row);
      for (int band = 0; band < bands_; ++band)
        result.values_[result.offset(band, col, row)] =
            blend(band, std::clamp(from.x, 0.0, last), std::clamp(from.y, 0.0, last), masked);
    }
  }
  return result;
}

Pattern Pattern::resized(int size) const {
  return resampled(size, [&](int col, int row) {
    return Point{(col + 0.5) * size_ / size - 0.5, (row + 0.5) * size_ / size - 0.5};
  });
}

Pattern Pattern::turned(double degrees) const {
  const double cosine = std::cos(degrees * (std::numbers::pi / 180));
  const double sine = std::sin(degrees * (std::numbers::pi / 180));
  const double middle = (size_ - 1) / 2.0;
  return resampled(size_, [&](int col, int row) {
    return Point{(col - middle) * cosine - (row - middle) * sine + middle,
                 (col - middle) * sine + (row - middle) * cosine + middle};
  });
}

}  // namespace geo
