#pragma once

#include "common_options.hpp"
#include "context.hpp"
#include "geo/io/labels.hpp"
#include "geo/io/raster/scene.hpp"
#include "geo/learn/train.hpp"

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

inline const Options scene_reading{&bands, &nodata, &mask, &mask_values};

}  // namespace opt

/// A scene, and which of its files' bands it has.
struct OpenScene {
  std::unique_ptr<geo::io::Scene> raster;
  geo::SampleOrigin origin;
};

/// The stack that `files` names. No other input of the call is taken for a band file of a folder.
geo::io::BandStack open_stack(const Context& context, const Option& files);

/// `masked` applies `--mask`.
OpenScene open_scene(Context& context, geo::io::BandStack stack, const std::vector<int>& positions, bool masked = true);

/// With the bands of `--bands`.
OpenScene open_scene(Context& context, const Option& files, bool masked = true);

/// Empty without `--legend`.
geo::Legend given_legend(const Context& context);

/// How the options of `opt::label_reading` say to read `path`.
geo::io::LabelSpec label_spec(Context& context, const std::string& path);

geo::Model load_model(const std::string& path);
void write_model_file(const geo::Model& model, const std::string& path);

}  // namespace landsift
