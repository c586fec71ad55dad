#include "geo/engine/placement.hpp"

#include "geo/engine/cpu_backend.hpp"
#include "geo/engine/devices.hpp"
#include "geo/learn/methods.hpp"
#include "geo/search/choice.hpp"

namespace geo {

namespace {

/// About how long one core takes to map so many pixels.
double core_seconds(const Recipe& recipe, SearchKind search, const ModelSize& size, std::size_t pixels) {
  const Method& method = method_of(recipe);
  return method.seconds_per_pixel(method.complete(recipe, size), search, size) * static_cast<double>(pixels);
}

}  // namespace

void anticipate_mapping(Engine& engine, const Recipe& recipe, std::optional<SearchKind> wanted, const ModelSize& size,
                        std::size_t pixels) {
  const SearchKind kind = choose_search(wanted, size.samples, size.features);
  if (kind != SearchKind::kdtree) engine.devices().anticipate(core_seconds(recipe, kind, size, pixels));
}

SearchChoice place_search(Engine& engine, const Recipe& recipe, std::optional<SearchKind> wanted, const ModelSize& size,
                          std::size_t pixels) {
  const SearchKind kind = choose_search(wanted, size.samples, size.features);
  if (kind != SearchKind::kdtree)
    return {&engine.devices().choose(core_seconds(recipe, kind, size, pixels), engine.warnings()), kind};
  if (engine.devices().insists_on_gpu()) throw UsageError("{} runs on the CPU only", option("search", "kdtree"));
  return {&cpu::backend(), kind};
}

}  // namespace geo
