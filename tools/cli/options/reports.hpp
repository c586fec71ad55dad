#pragma once

#include "options/common.hpp"

namespace landsift {

namespace opt {

inline const Option reference{.name = "reference",
                              .kind = Kind::raster_or_vector,
                              .value_name = "FILE",
                              .help = "What is truly there: a raster, polygons or points, in any CRS",
                              .required = true};
inline const Option area_adjusted{
    .name = "area-adjusted",
    .help = "Also estimate accuracies and class areas with 95% intervals, for a stratified random sample"};
inline const Option report{.name = "report",
                           .kind = Kind::file_output,
                           .value_name = "FILE",
                           .help = "Write the accuracy report as .html, .csv, .json or .txt; may be given again",
                           .arity = Arity::repeated};

}  // namespace opt

}  // namespace landsift
