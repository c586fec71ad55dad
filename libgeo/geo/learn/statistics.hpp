#pragma once

// The linear algebra of training, in doubles and in an order that no thread count changes.

#include <cstdint>
#include <span>
#include <vector>

#include "geo/core/matrix.hpp"

namespace geo {

/// Row-major and symmetric, with a row for each feature.
using Square = std::vector<double>;

/// The rows of a feature matrix, class by class. It refers to the matrix.
class ClassStatistics {
 public:
  /// Every class up to the largest index has a row.
  ClassStatistics(const Matrix& features, std::span<const std::uint16_t> classes);

  static std::size_t bytes_for(std::size_t samples, std::size_t features, std::size_t classes) {
    return 2 * samples * sizeof(std::uint32_t) + classes * features * sizeof(double);
  }

  int features() const { return features_.columns; }
  int classes() const { return static_cast<int>(rows_.size()); }
  std::span<const std::uint32_t> rows(int index) const { return rows_[index]; }
  const std::vector<double>& mean(int index) const { return means_[index]; }

  /// The sum of the outer products of the class's deviations from its mean.
  Square scatter(int index) const;
  /// The sum of that over the classes.
  Square pooled_scatter() const;

 private:
  const Matrix& features_;
  std::vector<std::vector<std::uint32_t>> rows_;
  std::vector<std::vector<double>> means_;
};

/// [axis][feature], the most telling first, at most classes − 1. The within-class covariance gets a ridge of 1% of its
/// mean variance, and is 1 along each axis.
std::vector<float> discriminant_axes(const ClassStatistics& statistics);

/// A lower triangle W, row by row, for which |W x|² is x's squared Mahalanobis length.
struct Whitening {
  std::vector<double> triangle;
  double log_determinant = 0;
  bool regularised = false;  ///< the covariance was singular, and got a ridge of 1% of its mean variance
};
Whitening whiten(const Square& scatter, double degrees_of_freedom, int features);

/// A class as a normal distribution. A singular covariance has been given a ridge, as for whitening.
struct Normal {
  std::vector<double> mean;
  Square covariance;
  double log_determinant = 0;
  bool regularised = false;
};
Normal normal_of(const ClassStatistics& statistics, int index);
double bhattacharyya_distance(const Normal& first, const Normal& second);

/// The Mahalanobis distance that this share of a normal class's own pixels exceeds.
double chi_square_distance(double share, int features);

/// What whitening, or finding the discriminants, takes: up to eight square matrices.
inline std::size_t covariance_bytes(std::size_t features) { return 8 * features * features * sizeof(double); }

}  // namespace geo
