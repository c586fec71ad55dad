#include "geo/accuracy/area_adjusted.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

namespace geo {
namespace {

/// NaN stands for undefined in the arithmetic below, and spreads to whatever depends on it.
Estimate estimate(double value, double variance) {
  const auto defined = [](double number) { return std::isfinite(number) ? Measure(number) : std::nullopt; };
  return {defined(value), std::isfinite(value) ? defined(z95 * std::sqrt(variance)) : std::nullopt};
}

}  // namespace

AreaAdjusted adjust_for_area(const ErrorMatrix& matrix, const Census& census, std::vector<std::string>& notes) {
  std::vector<double> sizes;
  for (std::size_t j = 0; j < matrix.size(); ++j) {
    const LandClass& stratum = matrix.classes()[j];
    const Census::Cover cover = census.of(stratum.id);
    sizes.push_back(census.knows_areas() ? cover.hectares : static_cast<double>(cover.pixels));
    if (cover.pixels == 0 || matrix.in_map(j) > 1) continue;
    notes.push_back(
        matrix.in_map(j) == 0
            ? fmt::format("The stratum {} has no reference point, so the estimates that span all strata are undefined.",
                          stratum.label())
            : fmt::format("The stratum {} has one reference point, so the intervals that depend on it are undefined.",
                          stratum.label()));
  }
  if (!census.knows_areas()) notes.emplace_back("The map has no CRS, so its areas are undefined.");
  const double whole = std::reduce(sizes.begin(), sizes.end());

  // The estimated share of the whole map that is class i on the ground and class j on the map, and its variance.
  const auto share = [&](std::size_t i, std::size_t j) {
    return sizes[j] == 0 ? 0 : sizes[j] / whole * matrix(i, j) / matrix.in_map(j);
  };
  const auto variance_within = [&](std::size_t i, std::size_t j) {
    const double part = matrix(i, j) / matrix.in_map(j);
    return part * (1 - part) / (matrix.in_map(j) - 1);
  };
  const auto variance = [&](std::size_t i, std::size_t j) {
    return sizes[j] == 0 ? 0 : std::pow(sizes[j] / whole, 2) * variance_within(i, j);
  };

  AreaAdjusted adjusted;
  double overall = 0;
  double overall_variance = 0;
  for (std::size_t i = 0; i < matrix.size(); ++i) {
    double area = 0;
    double elsewhere_variance = 0;
    for (std::size_t j = 0; j < matrix.size(); ++j) {
      area += share(i, j);
      if (j != i) elsewhere_variance += variance(i, j);
    }
    overall += share(i, i);
    overall_variance += variance(i, i);
    const double producers = share(i, i) / area;
    const double hectares = census.knows_areas() ? whole : NAN;
    adjusted.classes.push_back({estimate(area * hectares, (variance(i, i) + elsewhere_variance) * hectares * hectares),
                                estimate(matrix(i, i) / matrix.in_map(i), variance_within(i, i)),
                                estimate(producers, (std::pow(1 - producers, 2) * variance(i, i) +
                                                     producers * producers * elsewhere_variance) /
                                                        (area * area))});
  }
  adjusted.overall = estimate(overall, overall_variance);
  return adjusted;
}

}  // namespace geo
