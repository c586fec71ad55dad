#pragma once

// What the jobs that start from a map of quantities share.

#include "geo/io/raster/quantity_map.hpp"
#include "geo/jobs/label_options.hpp"
#include "geo/jobs/maps/class_maps.hpp"
#include "geo/maps/quantity_totals.hpp"
#include "geo/report/estimate_report.hpp"

namespace geo::jobs {

/// Whether the user or the file says so. See `io::holds_quantities` for `most_classes`.
bool holds_quantities(const MapSpec& map, std::optional<std::size_t> most_classes = {});

/// `bands` are by name or number, and empty for all.
std::unique_ptr<io::QuantityMap> open_quantities(const Job& job, const MapSpec& map,
                                                 const std::vector<std::string>& bands = {});

/// Of `zones`, which are on the map's grid.
QuantityTotals total_by_zone(Engine& engine, const RasterSource& map, std::vector<io::Zone>& zones);

/// The plots of a reference, and the map's mean in each. The reference's `field` lists those to compare, and by default
/// they are called as the bands.
EstimateValidation compare_with_plots(Job& job, const MapSpec& map, LabelOptions reference);

}  // namespace geo::jobs
