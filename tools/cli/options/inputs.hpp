#pragma once

#include "geo/jobs/steps/images.hpp"
#include "geo/jobs/steps/inputs.hpp"
#include "options/common.hpp"

namespace landsift {

namespace opt {

inline const Option scene{.name = "scene",
                          .kind = Kind::raster,
                          .value_name = "SCENE",
                          .help = "Rasters whose bands are stacked in this order, or a folder of band files",
                          .arity = Arity::many,
                          .positional = true,
                          .required = true};
inline const Option bands{.name = "bands",
                          .kind = Kind::band,
                          .value_name = "BAND",
                          .help = "The bands to use, by number or name; by default all but alpha",
                          .arity = Arity::list};
inline const Option nodata{.name = "nodata",
                           .kind = Kind::number,
                           .value_name = "V",
                           .help = "A value that is nodata, besides the files' own"};
inline const Option mask{.name = "mask",
                         .kind = Kind::raster_or_vector,
                         .value_name = "FILE",
                         .help = "Use only the pixels where this raster is not 0, or inside these polygons"};
inline const Option mask_values{.name = "mask-values",
                                .kind = Kind::number,
                                .value_name = "V",
                                .help = "Hide the pixels where the mask has these codes instead, such as 3,8,9",
                                .arity = Arity::list};

inline const Option mask_bits{
    .name = "mask-bits",
    .kind = Kind::integer,
    .value_name = "BIT",
    .help = "Hide the pixels where the mask has any of these bits set, counted from 0, such as 1,2,3",
    .minimum = 0,
    .maximum = 31,
    .arity = Arity::list};
inline const Option mask_band{
    .name = "mask-band",
    .kind = Kind::text,
    .value_name = "BAND",
    .help = "The mask's band, by number or name; without --mask, a band of the scene, which is then no feature"};
inline const Option mask_buffer{.name = "mask-buffer",
                                .kind = Kind::integer,
                                .value_name = "PIXELS",
                                .help = "Widen what clouds and a mask's codes hide by this much on every side",
                                .minimum = 0,
                                .maximum = geo::limits::mask_buffer};
inline const Options scene_reading{&bands, &nodata, &mask, &mask_values, &mask_bits, &mask_band, &mask_buffer};

inline const Option image{.name = "image",
                          .kind = Kind::raster,
                          .value_name = "IN",
                          .help = "A raster",
                          .positional = true,
                          .required = true};

}  // namespace opt

/// The scene that `files` names, with the options of `opt::scene_reading`.
jobs::SceneSpec scene_spec(const Arguments& args, const Option& files = opt::scene);
/// `opt::image`, with `--bands` and `--nodata`.
jobs::ImageSpec image_spec(const Arguments& args);
/// `paths`, with the options of `opt::label_reading`.
jobs::LabelOptions label_options(const Arguments& args, const std::vector<std::string>& paths);

}  // namespace landsift
