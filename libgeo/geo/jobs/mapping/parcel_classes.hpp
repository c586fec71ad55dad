#pragma once

// Applying a model of parcels, and writing them back with their classes.

#include "geo/engine/held_out_kernel.hpp"
#include "geo/jobs/training/parcel_samples.hpp"

namespace geo::jobs {

struct ParcelClasses {
  Legend legend;                            ///< with "Unclassified", if parcels can be
  std::vector<std::optional<ClassId>> ids;  ///< none without a valid pixel, or if its label cannot be tested
  std::vector<float> confidences;           ///< empty if the method gives none
  std::string device;
  std::optional<SearchKind> search;  ///< if the method has one
};

/// For parcels that are labels: the models without each fold of those, and each parcel's fold.
struct HeldOutParcels {
  std::vector<Model> models;
  std::vector<int> folds;
};

/// `model` was trained on `samples`.
HeldOutParcels hold_out_parcels(Job& job, const Dataset& samples, const Model& model, int folds,
                                const MeasuredParcels& parcels);

/// As a map's pixels are, they are compared with the samples of a model that was trained on another scene.
void check_parcel_range(const Job& job, const MeasuredParcels& parcels, const RasterInfo& scene, const Model& model);

/// `job` says how, but for its search. `held_out` has no models if no parcel is a label.
ParcelClasses classify_parcels(Engine& engine, Classification job, std::optional<SearchKind> search,
                               const MeasuredParcels& parcels, HeldOutParcels held_out);

/// The layer of `table` with its own fields, and the classes. It has `agrees` if there were labels.
void write_parcels(Job& job, const std::string& path, const io::FeatureTable& table, const MeasuredParcels& parcels,
                   const ParcelClasses& classes, bool has_labels);

}  // namespace geo::jobs
