#include "costs.hpp"

#include "geo/learn/methods.hpp"
#include "geo/search/choice.hpp"

namespace landsift {

double core_seconds(const geo::Recipe& recipe, geo::SearchKind search, const JobSize& size) {
  const geo::Method& method = geo::method_of(recipe);
  return method.seconds_per_pixel(method.complete(recipe), search, {size.samples, size.features, size.classes}) *
         static_cast<double>(size.pixels);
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
  return terms * geo::seconds_per_term / (job.packs() ? 8 : 1);
}

}  // namespace landsift
