#pragma once

#include "geo/jobs/reports/figures.hpp"
#include "options/common.hpp"

namespace landsift {

namespace opt {

inline const Option reference{.name = "reference",
                              .kind = Kind::raster_or_vector,
                              .value_name = "FILE",
                              .help = "What is truly there: a raster, polygons or points, in any CRS",
                              .required = true};
inline const Option area_adjusted{.name = "area-adjusted",
                                  .help =
                                      "Weigh random points by the map's classes, and estimate areas with 95% "
                                      "intervals; points with strata are weighed anyway"};
inline const Option report{.name = "report",
                           .kind = Kind::file_output,
                           .value_name = "FILE",
                           .help = "Write a report as .html, .csv, .json or .txt; may be given again",
                           .arity = Arity::repeated};

inline const Option beside{.name = "beside",
                           .kind = Kind::raster,
                           .value_name = "SCENE",
                           .help = "A scene to show beside the map: rasters whose bands are stacked, or a product",
                           .arity = Arity::many};
inline const Option shown_bands{
    .name = "bands",
    .kind = Kind::band,
    .value_name = "BAND",
    .help = "Its bands to show as red, green and blue, or one as grey; by default those of true colour, or else 3,2,1",
    .arity = Arity::list};
inline const Options scene_beside{&beside, &shown_bands};

}  // namespace opt

inline jobs::BesideSpec beside_spec(const Arguments& args) {
  if (!args.given(opt::beside)) args.refuse({&opt::shown_bands}, "needs --beside");
  return {args.texts(opt::beside), args.texts(opt::shown_bands)};
}

}  // namespace landsift
