#pragma once

#include "geo/jobs/steps/inputs.hpp"
#include "geo/learn/regression.hpp"

namespace geo::jobs {

/// Each feature of `labels` that has its quantities and lies on valid pixels of the scene, after the filters of
/// `spatial`. A line or a polygon has the mean of its pixels, and plots may share a pixel.
Plots read_plots(Job& job, const OpenScene& scene, const LabelOptions& labels, const Spatial& spatial);

}  // namespace geo::jobs
