#pragma once

#include <string>
#include <vector>

#include "geo/image/filter.hpp"
#include "geo/learn/scaling.hpp"
#include "geo/math/vote.hpp"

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
  int halo() const {
    return denoise / 2 + (context.empty() ? 0 : *std::max_element(context.begin(), context.end()) / 2);
  }
};

enum class Priors : std::uint8_t { equal, samples };

/// The choices that shape a model. Each method reads those that it lists.
struct Recipe {
  int k = 15;
  math::Metric metric = math::Metric::manhattan;
  ScaleKind scale = ScaleKind::standard;
  math::Weights weights = math::Weights::distance;
  std::string method = "knn";
  Spatial spatial;
  Priors priors = Priors::equal;
  int trees = 100;
  std::uint64_t seed = 0;

  bool operator==(const Recipe&) const = default;
};

}  // namespace geo
