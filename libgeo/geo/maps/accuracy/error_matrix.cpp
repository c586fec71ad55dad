#include "geo/maps/accuracy/error_matrix.hpp"

#include <algorithm>
#include <cmath>

namespace geo {
namespace {

double kappa_variance(const ErrorMatrix& matrix, double overall, double chance) {
  const double n = matrix.total();
  double third = 0;
  double fourth = 0;
  for (std::size_t i = 0; i < matrix.size(); ++i) {
    third += matrix(i, i) * (matrix.in_reference(i) + matrix.in_map(i)) / (n * n);
    for (std::size_t j = 0; j < matrix.size(); ++j) {
      fourth += matrix(i, j) * std::pow(matrix.in_reference(j) + matrix.in_map(i), 2) / (n * n * n);
    }
  }
  const double wrong = 1 - overall;
  const double room = 1 - chance;
  const double sum = overall * wrong / std::pow(room, 2) +
                     2 * wrong * (2 * overall * chance - third) / std::pow(room, 3) +
                     wrong * wrong * (fourth - 4 * chance * chance) / std::pow(room, 4);
  return std::max(0.0, sum / n);
}

}  // namespace

ErrorMatrix::ErrorMatrix(Legend classes, const PairCounts& pairs)
    : classes_(std::move(classes)), rows_(size()), row_sums_(size()), column_sums_(size()) {
  for (const auto& [pair, count] : pairs)
    add(classes_.index_of(pair.first), classes_.index_of(pair.second), static_cast<double>(count));
}

void ErrorMatrix::add(std::size_t reference, std::size_t map, double amount) {
  for (double* sum : {&rows_[reference][map], &row_sums_[reference], &column_sums_[map], &total_}) *sum += amount;
}

double ErrorMatrix::operator()(std::size_t reference, std::size_t map) const {
  const auto cell = rows_[reference].find(map);
  return cell == rows_[reference].end() ? 0 : cell->second;
}

Accuracy measure_accuracy(const ErrorMatrix& matrix) {
  const double n = matrix.total();
  Accuracy accuracy;
  double right = 0;
  double chance = 0;
  double surplus = 0;
  for (std::size_t i = 0; i < matrix.size(); ++i) {
    const double hits = matrix(i, i);
    const double both = matrix.in_reference(i) + matrix.in_map(i);
    right += hits;
    chance += matrix.in_reference(i) / n * (matrix.in_map(i) / n);
    surplus += std::abs(matrix.in_reference(i) - matrix.in_map(i)) / 2;
    accuracy.classes.push_back({ratio(hits, matrix.in_map(i)), ratio(hits, matrix.in_reference(i)),
                                ratio(2 * hits, both), ratio(hits, both - hits)});
  }
  accuracy.overall = right / n;
  accuracy.quantity_disagreement = surplus / n;
  accuracy.allocation_disagreement = std::max(0.0, n - right - surplus) / n;
  accuracy.kappa = ratio(accuracy.overall - chance, 1 - chance);
  if (accuracy.kappa) accuracy.kappa_variance = kappa_variance(matrix, accuracy.overall, chance);
  return accuracy;
}

const char* kappa_grade(double kappa) {
  if (kappa < 0) return "poor";
  if (kappa <= 0.2) return "slight";
  if (kappa <= 0.4) return "fair";
  if (kappa <= 0.6) return "moderate";
  return kappa <= 0.8 ? "substantial" : "almost perfect";
}

std::pair<double, double> wilson_interval(double right, double count) {
  const double centre = (right + z95 * z95 / 2) / (count + z95 * z95);
  const double half = z95 / (count + z95 * z95) * std::sqrt(right * (count - right) / count + z95 * z95 / 4);
  return {centre - half, centre + half};
}

}  // namespace geo
