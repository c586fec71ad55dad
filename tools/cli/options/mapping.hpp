#pragma once

#include "geo/jobs/mapping/mapping.hpp"
#include "options/training.hpp"

namespace landsift {

namespace opt {

inline const Option model{.name = "model",
                          .kind = Kind::file,
                          .value_name = "FILE",
                          .help = "A model from train, tune or cluster",
                          .required = true};
inline const Option window{.name = "window",
                           .kind = Kind::integer,
                           .value_name = "COL ROW WIDTH HEIGHT",
                           .help = "Map only this part of the scene",
                           .minimum = 0,
                           .maximum = geo::limits::raster_side,
                           .arity = Arity::fixed};
inline const Option majority = window_option("majority", "Pass the map through a majority filter of this size");
inline const Option reject_distance{.name = "reject-distance",
                                    .kind = Kind::number,
                                    .value_name = "D",
                                    .help = "Leave a pixel Unclassified beyond this distance",
                                    .minimum = 0};
inline const Option reject_level{
    .name = "reject-level",
    .kind = Kind::number,
    .value_name = "P",
    .help =
        "For max-likelihood and mahalanobis: leave a pixel Unclassified if less than this share of its class lies "
        "farther out, by chi-square; such as 0.01",
    .minimum = 0,
    .maximum = 1};
inline const Option min_confidence{.name = "min-confidence",
                                   .kind = Kind::number,
                                   .value_name = "P",
                                   .help = "Leave a pixel Unclassified below this confidence",
                                   .minimum = 0,
                                   .maximum = 1};
inline const Options map_cleaning{&majority, &reject_distance, &reject_level, &min_confidence};

inline const Option confidence{.name = "confidence",
                               .kind = Kind::raster_output,
                               .value_name = "FILE",
                               .help = "Write the winning class's share of the vote, or its probability"};
inline const Option probabilities{.name = "probabilities",
                                  .kind = Kind::raster_output,
                                  .value_name = "FILE",
                                  .help = "Write the same for each class, a band for each"};
inline const Option distance{
    .name = "distance",
    .kind = Kind::raster_output,
    .value_name = "FILE",
    .help = "Write the distance to the nearest sample, or to the winning class, after --scale"};
inline const Option preview{.name = "preview",
                            .kind = Kind::file_output,
                            .value_name = "FILE.png",
                            .help = "Write a picture of the map with its legend"};

}  // namespace opt

/// The map at `path`, and what the options ask for beside it.
jobs::MapOptions map_options(const Arguments& args, const std::string& path);

}  // namespace landsift
