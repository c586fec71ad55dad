#include "costs.hpp"

#include "geo/learn/methods.hpp"

namespace landsift {
namespace {

constexpr double seconds_per_term = 5e-11;

double search_seconds(const geo::Recipe& recipe, geo::SearchKind search, const JobSize& size) {
  const auto count = static_cast<double>(size.samples);
  const double brute = seconds_per_term * count * size.features;
  const double walk = 3.1e-10 * std::cbrt(count) * std::pow(recipe.k + 4, 0.75) * std::pow(size.features, 1.5);
  const double packets = recipe.metric == geo::math::Metric::manhattan ? 1.25 * walk : walk;
  return 2e-7 + 4e-10 * recipe.k * recipe.k + (search == geo::SearchKind::brute ? brute : std::min(packets, brute));
}

}  // namespace

double core_seconds(const geo::Recipe& recipe, geo::SearchKind search, const JobSize& size) {
  const double each = geo::with_method(recipe, [&]<class M>(M) {
    if constexpr (geo::CostMethod<M>)
      return seconds_per_term * M::terms(size.features) * static_cast<double>(size.classes);
    return M::about.searches ? search_seconds(recipe, search, size) : 3e-9 * recipe.trees * std::log2(size.samples + 1);
  });
  return each * static_cast<double>(size.pixels);
}

double core_seconds(const geo::Filter& filter, std::size_t pixels) {
  // The GPU gains nothing on what is quicker than reading and writing.
  const int side = filter.kind == geo::FilterKind::log ? geo::log_size(filter.sigma) : filter.size;
  if (side <= 7) return 0;
  return static_cast<double>(pixels) * (filter.kind == geo::FilterKind::median     ? 1e-7
                                        : filter.kind == geo::FilterKind::majority ? 0
                                                                                   : 5e-10 * side);
}

double core_seconds(const geo::RotatedTemplates& job, int angles, std::size_t pixels) {
  const auto terms = static_cast<double>(pixels * job.bands().size()) * job.size() * job.size() * angles;
  return terms * seconds_per_term / (job.packs() ? 8 : 1);
}

}  // namespace landsift
