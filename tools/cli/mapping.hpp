#pragma once

// Applying a model to a scene, as classify, cluster and batch all do.

#include "geo/learn/classification.hpp"
#include "geo/learn/methods.hpp"
#include "inputs.hpp"
#include "map_outputs.hpp"
#include "summary.hpp"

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

}  // namespace opt

/// `--model`, with the names and colours of `--legend`.
geo::Model given_model(const Context& context);

/// The bands of `stack` that stand for the model's.
OpenScene open_scene_for(Context& context, geo::io::BandStack stack, const geo::Model& model);

/// `--window`, or the whole scene.
geo::Window region_of(const Arguments& args, const geo::RasterInfo& scene);

/// A `UsageError` if an option asks for what the method does not give.
void check_outputs_of(const geo::Method& method, const Arguments& args);

/// A job, and its kernel on the device that suits it.
struct Classifier {
  geo::Classification job;
  const geo::Backend* backend = nullptr;
  std::unique_ptr<geo::Kernel> kernel;

  /// For so many pixels in all, of scenes with these bands.
  Classifier(Context& context, const geo::Model& model, const std::vector<geo::Band>& bands, std::size_t pixels);
};

/// Classifies `region` into `outputs`, and finishes them.
geo::StageSeconds make_map(Context& context, const Classifier& classifier, const geo::RasterSource& scene,
                           const geo::Window& region, MapOutputs& outputs, bool keep_thumbnail = false);

/// Adds `output`, `device`, `search`, `pixels`, the bands, the model and the classes.
Summary summarise_map(const std::string& path, const Classifier& classifier, const geo::io::Scene& scene,
                      const geo::Samples* samples, const geo::Census& census);

}  // namespace landsift
