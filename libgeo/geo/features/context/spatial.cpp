#include "geo/features/context/spatial.hpp"

#include "geo/core/error.hpp"
#include "geo/core/legend.hpp"
#include "geo/core/limits.hpp"
#include "geo/core/text.hpp"

namespace geo {

StepRecord Spatial::on_top_of(StepRecord scene) const {
  if (denoise > 0) scene = {"denoise", {{"denoise", {std::to_string(denoise)}}}, {scene}};
  if (context.empty()) return scene;
  StepRecord step{"context", {}, {scene}};
  for (const int side : context) step.settings["context"].push_back(std::to_string(side));
  return step;
}

Spatial spatial_of(const StepRecord& steps) {
  StepSettings settings = steps.since_reading().all_settings();
  const auto sides_of = [&](const char* name) {
    std::vector<int> sides;
    for (const std::string& side : settings[name])
      sides.push_back(to_class_id(parse_number(side).value_or(-1)).value_or(-1));
    return sides;
  };
  const std::vector<int> medians = sides_of("denoise");
  return make_spatial(medians.empty() ? 0 : medians[0], sides_of("context"));
}

void check_window(const std::string& name, int side) {
  if (side < 3 || side > limits::filter_window || side % 2 == 0)
    throw UsageError("{} takes an odd number from 3 to {}, not {}", option(name), limits::filter_window, side);
}

Spatial make_spatial(int denoise, std::vector<int> context) {
  if (denoise != 0) check_window("denoise", denoise);
  for (const int side : context) check_window("context", side);
  std::ranges::sort(context);
  context.erase(std::unique(context.begin(), context.end()), context.end());
  if (context.size() > limits::context_windows)
    throw UsageError("{} takes at most {} windows", option("context"), limits::context_windows);
  return {denoise, std::move(context)};
}

}  // namespace geo
