#pragma once

#include "geo/jobs/images/images.hpp"
#include "geo/jobs/label_options.hpp"
#include "geo/jobs/maps/class_maps.hpp"
#include "options/series.hpp"

namespace landsift {

namespace opt {

inline const Option scene{
    .name = "scene",
    .kind = Kind::raster,
    .value_name = "SCENE",
    .help =
        "Rasters whose bands are stacked in this order, or a product: its folder, archive, metadata or STAC Item. "
        "With --period, any files or folders of dates",
    .arity = Arity::many,
    .positional = true};
inline const Option bands{.name = "bands",
                          .kind = Kind::band,
                          .value_name = "BAND",
                          .help =
                              "The bands to use, by number, name or range, such as 1-6 or red,nir; by default all but "
                              "alpha and a Level-2 temperature",
                          .arity = Arity::list};
inline const Option nodata{.name = "nodata",
                           .kind = Kind::number,
                           .value_name = "V",
                           .help = "A value that is nodata, besides the files' own"};
inline const Option scene_nodata{.name = "nodata",
                                 .kind = Kind::number,
                                 .value_name = "V|none",
                                 .help =
                                     "A value that is nodata, besides the files' own; with none, no fill is guessed, "
                                     "such as 0 in every band",
                                 .choices = {"none"}};
inline const Option mask{.name = "mask",
                         .kind = Kind::raster_or_vector,
                         .value_name = "FILE",
                         .help =
                             "Use only the pixels where this raster is not 0, or inside these polygons; a * in its "
                             "name stands for each acquisition's date"};
inline const Option mask_values{
    .name = "mask-values",
    .kind = Kind::number,
    .value_name = "V",
    .help = "Hide the pixels where the mask, or else the scene's own cloud layer, has these codes, such as 3,8,9",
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
inline const Option clouds{.name = "clouds",
                           .kind = Kind::choice,
                           .help = "Whether to hide what a product's quality layer marks as cloud or shadow",
                           .fallback = "hide",
                           .choices = {"hide", "keep"}};
inline const Option band_scale{.name = "band-scale",
                               .kind = Kind::number,
                               .value_name = "S",
                               .help = "The physical value is the stored value × S + O, whatever the scene declares"};
inline const Option band_offset{.name = "band-offset",
                                .kind = Kind::number,
                                .value_name = "O",
                                .help = "The O of --band-scale, such as -0.1 for recent Sentinel-2 band files"};
inline const Options band_reading{&bands,       &band_scale, &band_offset, &scene_nodata, &clouds, &mask,
                                  &mask_values, &mask_bits,  &mask_band,   &mask_buffer,  &allow};
inline const Options scene_reading = Options{&list} + band_reading + scene_recipe;

inline const Options map_reading = Options{&nodata} + legend_reading;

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
/// `map`, with `--legend` and `--nodata`.
jobs::MapSpec map_spec(const Arguments& args, const Option& map = opt::map);
/// `paths`, with the options of `opt::label_reading`.
jobs::LabelOptions label_options(const Arguments& args, const std::vector<std::string>& paths);

}  // namespace landsift
