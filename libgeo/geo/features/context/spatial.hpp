#pragma once

#include <algorithm>

#include "geo/image/filter.hpp"

namespace geo {

/// What is done to a scene's bands before its pixels are looked at one by one.
struct Spatial {
  int denoise = 0;           ///< the side of a median's window, or 0
  std::vector<int> context;  ///< the windows whose means and standard deviations are added

  bool operator==(const Spatial&) const = default;

  /// The filters, in order, for a scene of these bands.
  std::vector<Filtering> filters(const std::vector<Band>& bands) const {
    std::vector<Filtering> stages;
    const Filter median{.kind = FilterKind::median, .size = denoise};
    const Filter moments{.kind = FilterKind::context, .windows = context};
    if (denoise > 0) stages.push_back({median, bands});
    if (!context.empty()) stages.push_back({moments, bands});
    return stages;
  }
  /// What they make of the bands, which come first.
  std::vector<Band> bands_after(const std::vector<Band>& bands) const {
    return context.empty() ? bands : filters(bands).back().output_bands();
  }
  /// The steps that they are, on top of those of a scene.
  StepRecord on_top_of(StepRecord scene) const;

  int halo() const {
    return denoise / 2 + (context.empty() ? 0 : *std::max_element(context.begin(), context.end()) / 2);
  }
};

/// Those among `steps`. A window that is not allowed is a `UsageError`.
Spatial spatial_of(const StepRecord& steps);

/// A `UsageError` that names the option, unless a filter's window may have this side.
void check_window(const std::string& name, int side);

/// With the context windows in rising order, each once. A window that is not allowed is a `UsageError`.
Spatial make_spatial(int denoise, std::vector<int> context);

}  // namespace geo
