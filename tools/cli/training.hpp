#pragma once

#include "geo/learn/cross_validation.hpp"
#include "geo/learn/names.hpp"
#include "inputs.hpp"
#include "summary.hpp"

namespace landsift {

namespace opt {

inline const Option labels{.name = "labels",
                           .kind = Kind::raster_or_vector,
                           .value_name = "FILE",
                           .help = "Training labels: a raster, a colour picture, or polygons, lines or points",
                           .required = true};
inline const Option max_samples{.name = "max-samples",
                                .kind = Kind::integer,
                                .value_name = "N|all",
                                .help = "Of more labelled pixels, this many are drawn at random",
                                .fallback = "1000000",
                                .choices = {"all"},
                                .minimum = 1,
                                .maximum = geo::limits::samples};
inline const Option max_per_class{.name = "max-per-class",
                                  .kind = Kind::integer,
                                  .value_name = "N",
                                  .help = "At most this many samples of each class",
                                  .minimum = 1,
                                  .maximum = geo::limits::samples};

inline const Option method{.name = "method",
                           .kind = Kind::choice,
                           .help = "The vote of the k nearest samples, or the nearest one",
                           .fallback = "knn",
                           .choices = {"knn", "nn"}};
inline const Option k{.name = "k",
                      .letter = 'k',
                      .kind = Kind::integer,
                      .value_name = "N",
                      .help = "How many neighbours vote; by default no more than there are samples",
                      .fallback = "15",
                      .minimum = 1,
                      .maximum = geo::limits::neighbours};
inline const Option metric{.name = "metric",
                           .kind = Kind::choice,
                           .help = "The distance between spectra",
                           .fallback = "manhattan",
                           .choices = geo::all_names<geo::math::Metric>()};
inline const Option scale{.name = "scale",
                          .kind = Kind::choice,
                          .help = "Standardise each band by the samples' mean and standard deviation, or leave it",
                          .fallback = "standard",
                          .choices = geo::all_names<geo::ScaleKind>()};
inline const Option weights{.name = "weights",
                            .kind = Kind::choice,
                            .help = "A neighbour's vote counts 1/distance, or 1",
                            .fallback = "distance",
                            .choices = geo::all_names<geo::math::Weights>()};

inline const Option search{.name = "search",
                           .kind = Kind::choice,
                           .help = "How neighbours are found; all give the same result",
                           .fallback = "auto",
                           .choices = {"auto", "packets", "brute", "kdtree"}};
inline const Option folds{.name = "folds",
                          .kind = Kind::integer,
                          .value_name = "N",
                          .help = "Folds of the cross-validation",
                          .fallback = "5",
                          .minimum = 2,
                          .maximum = 100};
inline const Option block{.name = "block",
                          .kind = Kind::integer,
                          .value_name = "PIXELS",
                          .help =
                              "Keep square blocks of this side within one fold; by default each feature, or about "
                              "eight blocks a fold of a label raster",
                          .minimum = 1,
                          .maximum = geo::limits::raster_side};

inline const Options sampling{&max_samples, &max_per_class};
inline const Options recipe{&method, &k, &metric, &scale, &weights};

}  // namespace opt

/// The samples that `--labels` marks in the scene.
geo::Samples read_samples(Context& context, const OpenScene& scene);

/// What the options of `opt::recipe` ask for.
geo::Recipe given_recipe(const Context& context);

/// The model of that recipe, with a k that the samples allow.
geo::Model train_model(Context& context, const OpenScene& scene, const geo::Samples& samples);

/// How and where to search.
struct SearchChoice {
  geo::SearchKind kind;
  std::optional<int> gpu;
};

/// For `pixels` among `samples`, by `--search` and `--device`.
SearchChoice choose_search(Context& context, const geo::Recipe& recipe, std::size_t samples, int features,
                           std::size_t pixels);

struct Validation {
  geo::Folds folds;
  SearchChoice search;
  std::vector<geo::Trial> trials;

  /// "5 folds of 25 features".
  std::string describe() const;
};

Validation validate(Context& context, const geo::Samples& samples, const std::vector<geo::Recipe>& recipes);

}  // namespace landsift
