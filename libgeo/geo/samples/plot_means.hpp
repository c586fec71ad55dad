#pragma once

#include "geo/samples/dataset.hpp"
#include "geo/samples/run_sums.hpp"

namespace geo {

/// One sample for each plot that has all its values and a valid pixel. `sums` are of the plots' runs in `scene`, and
/// `name` is that of their file.
Dataset plot_means(const Plots& plots, const RunSums& sums, const RasterInfo& scene, const std::string& name,
                   Warnings& warnings);

}  // namespace geo
