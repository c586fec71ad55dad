#include "geo/learn/statistics.hpp"

// Results must not depend on the CPU's caches or vector instructions.
#define EIGEN_NO_CPUID
#define EIGEN_DONT_VECTORIZE
#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <boost/math/special_functions/gamma.hpp>

#include "geo/core/cancel.hpp"
#include "geo/core/parallel.hpp"

namespace geo {
namespace {

using Eigen::MatrixXd;

constexpr double ridge_share = 0.01;

/// Features are float32 and standardised, so a direction with less of the variance than this holds only rounding.
constexpr double least_variance = 1e-10;

MatrixXd covariance_of(const Square& scatter, double divisor, int features) {
  return MatrixXd::Map(scatter.data(), features, features) / std::max(divisor, 1.0);
}

void add_ridge(MatrixXd& covariance) {
  const double mean_variance = covariance.diagonal().mean();
  covariance.diagonal().array() += ridge_share * (mean_variance > least_variance ? mean_variance : 1);
}

struct Factorised {
  Eigen::LLT<MatrixXd> factors;
  bool regularised = false;
};

/// Gives it a ridge first if it is singular.
Factorised factorise(MatrixXd& covariance, double degrees_of_freedom) {
  Eigen::LLT<MatrixXd> factors(covariance);
  const bool is_singular = degrees_of_freedom < static_cast<double>(covariance.rows()) ||
                           factors.info() != Eigen::Success ||
                           factors.matrixLLT().diagonal().minCoeff() < std::sqrt(least_variance);
  if (is_singular) {
    add_ridge(covariance);
    factors.compute(covariance);
  }
  return {std::move(factors), is_singular};
}

double log_determinant(const Eigen::LLT<MatrixXd>& factors) {
  return 2 * factors.matrixLLT().diagonal().array().log().sum();
}

MatrixXd inverse_root(const Eigen::LLT<MatrixXd>& factors) {
  return factors.matrixL().solve(MatrixXd::Identity(factors.rows(), factors.rows()));
}

}  // namespace

ClassStatistics::ClassStatistics(const Matrix& features, std::span<const std::uint16_t> classes)
    : features_(features),
      rows_(std::ranges::max(classes) + 1),
      means_(rows_.size(), std::vector<double>(features.columns)) {
  for (std::uint32_t row = 0; row < classes.size(); ++row) {
    rows_[classes[row]].push_back(row);
    for (int i = 0; i < features.columns; ++i) means_[classes[row]][i] += features.row(row)[i];
  }
  for (std::size_t index = 0; index < rows_.size(); ++index) {
    for (double& mean : means_[index]) mean /= static_cast<double>(rows_[index].size());
  }
}

Square ClassStatistics::scatter(int index) const {
  const std::size_t size = features();
  const std::vector<double>& centre = means_[index];
  Square sums(size * size);
  parallel_ranges(size, 8, [&](std::size_t begin, std::size_t end) {
    std::vector<double> deviations(end);
    for (const std::uint32_t row : rows_[index]) {
      throw_if_cancelled();
      for (std::size_t j = 0; j < end; ++j) deviations[j] = features_.row(row)[j] - centre[j];
      for (std::size_t i = begin; i < end; ++i) {
        for (std::size_t j = 0; j < end; ++j) sums[i * size + j] += deviations[i] * deviations[j];
      }
    }
  });
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j < i; ++j) sums[j * size + i] = sums[i * size + j];
  }
  return sums;
}

Square ClassStatistics::pooled_scatter() const {
  Square sums = scatter(0);
  for (int index = 1; index < classes(); ++index)
    std::ranges::transform(sums, scatter(index), sums.begin(), std::plus());
  return sums;
}

std::vector<float> discriminant_axes(const ClassStatistics& statistics) {
  const int size = statistics.features();
  const auto mean = [&](int index) { return Eigen::VectorXd::Map(statistics.mean(index).data(), size); };
  const auto count = [&](int index) { return static_cast<double>(statistics.rows(index).size()); };
  double total = 0;
  Eigen::VectorXd centre = Eigen::VectorXd::Zero(size);
  for (int index = 0; index < statistics.classes(); ++index) {
    total += count(index);
    centre += count(index) * mean(index);
  }
  MatrixXd spread(size, statistics.classes());
  for (int index = 0; index < statistics.classes(); ++index)
    spread.col(index) = std::sqrt(count(index) / total) * (mean(index) - centre / total);

  MatrixXd within = covariance_of(statistics.pooled_scatter(), total, size);
  add_ridge(within);
  const MatrixXd whitening = inverse_root(Eigen::LLT<MatrixXd>(within));
  const MatrixXd whitened = whitening.lazyProduct(spread);
  const Eigen::SelfAdjointEigenSolver<MatrixXd> solver(MatrixXd(whitened.lazyProduct(whitened.transpose())));
  std::vector<float> axes;
  for (int axis = 0; axis < std::clamp(statistics.classes() - 1, 1, size); ++axis) {
    const Eigen::VectorXd weights = whitening.transpose().lazyProduct(solver.eigenvectors().col(size - 1 - axis));
    const double sign = weights.maxCoeff() < -weights.minCoeff() ? -1 : 1;
    for (const double weight : weights) axes.push_back(static_cast<float>(sign * weight));
  }
  return axes;
}

Whitening whiten(const Square& scatter, double degrees_of_freedom, int features) {
  MatrixXd covariance = covariance_of(scatter, degrees_of_freedom, features);
  const auto [factors, regularised] = factorise(covariance, degrees_of_freedom);
  Whitening result{.regularised = regularised};
  const MatrixXd whitening = inverse_root(factors);
  for (int i = 0; i < features; ++i) {
    for (int j = 0; j <= i; ++j) result.triangle.push_back(whitening(i, j));
    result.log_determinant -= 2 * std::log(whitening(i, i));
  }
  return result;
}

Normal normal_of(const ClassStatistics& statistics, int index) {
  const double degrees_of_freedom = static_cast<double>(statistics.rows(index).size()) - 1;
  MatrixXd covariance = covariance_of(statistics.scatter(index), degrees_of_freedom, statistics.features());
  const auto [factors, regularised] = factorise(covariance, degrees_of_freedom);
  return {statistics.mean(index),
          {covariance.data(), covariance.data() + covariance.size()},
          log_determinant(factors),
          regularised};
}

double bhattacharyya_distance(const Normal& first, const Normal& second) {
  const auto size = static_cast<Eigen::Index>(first.mean.size());
  const MatrixXd mean_covariance =
      (MatrixXd::Map(first.covariance.data(), size, size) + MatrixXd::Map(second.covariance.data(), size, size)) / 2;
  const Eigen::LLT<MatrixXd> factors(mean_covariance);
  const Eigen::VectorXd step =
      Eigen::VectorXd::Map(first.mean.data(), size) - Eigen::VectorXd::Map(second.mean.data(), size);
  const double spread = log_determinant(factors) - (first.log_determinant + second.log_determinant) / 2;
  return std::max(inverse_root(factors).lazyProduct(step).squaredNorm() / 8 + spread / 2, 0.0);
}

double chi_square_distance(double share, int features) {
  if (share <= 0) return HUGE_VAL;
  return std::sqrt(2 * boost::math::gamma_q_inv(features / 2.0, share));
}

}  // namespace geo
