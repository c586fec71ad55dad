#pragma once

#include <map>
#include <optional>
#include <vector>

#include "geo/core/legend.hpp"
#include "geo/core/tile.hpp"

namespace geo {

/// By (reference class, map class).
using PairCounts = std::map<std::pair<ClassId, ClassId>, std::uint64_t>;

/// Rows are reference classes and columns map classes, both in the order of `classes()`.
class ErrorMatrix {
 public:
  /// `classes` has every id of `pairs`.
  explicit ErrorMatrix(Legend classes, const PairCounts& pairs = {});

  void add(std::size_t reference, std::size_t map, double amount);

  const Legend& classes() const { return classes_; }
  std::size_t size() const { return classes_.size(); }
  double operator()(std::size_t reference, std::size_t map) const;
  double in_reference(std::size_t index) const { return row_sums_[index]; }
  double in_map(std::size_t index) const { return column_sums_[index]; }
  double total() const { return total_; }

 private:
  Legend classes_;
  std::vector<std::map<std::size_t, double>> rows_;  // only the cells in use, since with many classes most are 0
  std::vector<double> row_sums_;
  std::vector<double> column_sums_;
  double total_ = 0;
};

/// None where a measure is undefined.
using Measure = std::optional<double>;

inline Measure ratio(double part, double whole) { return whole > 0 ? Measure(part / whole) : std::nullopt; }

struct ClassAccuracy {
  Measure users;
  Measure producers;
  Measure f1;
  Measure iou;
};

struct Accuracy {
  double overall = 0;
  Measure kappa;
  Measure kappa_variance;            ///< by the delta method (Congalton and Green)
  double quantity_disagreement = 0;  ///< these two after Pontius and Millones (2011)
  double allocation_disagreement = 0;
  std::vector<ClassAccuracy> classes;
};

/// The matrix is not empty.
Accuracy measure_accuracy(const ErrorMatrix& matrix);

/// Landis and Koch's word for this kappa.
const char* kappa_grade(double kappa);

/// Wilson's 95% interval for a share of `right` in `count`, if the cases were independent.
std::pair<double, double> wilson_interval(double right, double count);

inline constexpr double z95 = 1.96;

/// Adds the class pairs where both tiles are valid. Returns how many reference pixels lie on the map's nodata.
std::uint64_t count_pairs(const Tile& reference, const Tile& map, PairCounts& pairs);

}  // namespace geo
