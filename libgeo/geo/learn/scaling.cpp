#include "geo/learn/scaling.hpp"

#include <numeric>

#include "geo/core/parallel.hpp"
#include "geo/learn/statistics.hpp"

namespace geo {
namespace {

/// The mean over the rows of `term(value, column)`, summed in row order.
template <class Term>
std::vector<double> column_means(const Matrix& values, Term term) {
  std::vector<double> sums(values.columns);
  for (std::size_t row = 0; row < values.rows; ++row) {
    for (int column = 0; column < values.columns; ++column) sums[column] += term(values.row(row)[column], column);
  }
  for (double& sum : sums) sum /= static_cast<double>(values.rows);
  return sums;
}

}  // namespace

Matrix Scaling::apply(const Matrix& values) const {
  Matrix scaled(values.rows, features());
  parallel_ranges(values.rows, 16384, [&](std::size_t begin, std::size_t end) {
    std::vector<float> own(rules.size());
    for (std::size_t row = begin; row < end; ++row) {
      for (std::size_t i = 0; i < rules.size(); ++i) own[i] = rules[i](values.row(row)[rules[i].band]);
      for (int i = 0; i < scaled.columns; ++i) {
        scaled.row(row)[i] =
            axes.empty() ? own[i]
                         : math::bounded(std::inner_product(own.begin(), own.end(), &axes[i * own.size()], 0.0F));
      }
    }
  });
  return scaled;
}

Scaling fit_scaling(const Matrix& values, std::span<const std::uint16_t> classes, ScaleKind kind) {
  Scaling scaling;
  if (kind != ScaleKind::none) {
    const auto means = column_means(values, [](double value, int) { return value; });
    const auto variances =
        column_means(values, [&](double value, int band) { return (value - means[band]) * (value - means[band]); });
    for (int band = 0; band < values.columns; ++band) {
      if (variances[band] == 0) continue;
      scaling.rules.push_back({.band = band,
                               .centre = static_cast<float>(means[band]),
                               .factor = math::bounded(1 / std::sqrt(variances[band]))});
    }
  }
  if (scaling.rules.empty()) {
    for (int band = 0; band < values.columns; ++band) scaling.rules.push_back({.band = band});
  }
  if (kind == ScaleKind::lda) scaling.axes = discriminant_axes(ClassStatistics(scaling.apply(values), classes));
  return scaling;
}

}  // namespace geo
