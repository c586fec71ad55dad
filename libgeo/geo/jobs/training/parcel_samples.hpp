#pragma once

// Parcels as samples: each is the mean and the deviation of its pixels' features.

#include "geo/jobs/training/season_samples.hpp"

namespace geo::jobs {

/// The parcels on the scene that is mapped. Each list has all of them, in the order of their file.
struct MeasuredParcels {
  Matrix features;                               ///< a row is unset unless its parcel has pixels
  std::vector<std::size_t> pixels;               ///< the valid ones
  std::vector<double> hectares;                  ///< of those, near enough; 0 if the grid has no CRS
  std::vector<std::optional<ClassId>> declared;  ///< by the labels of this season
  std::vector<std::pair<int, int>> labels;       ///< each parcel with the number of each label that is that parcel
};

/// A layer of polygons to classify.
class Parcels {
 public:
  Parcels(Job& job, const std::string& path, const std::string& layer, const Spatial& spatial);

  /// Without the features' values.
  const io::FeatureTable& table() const { return table_; }

  /// For a scene whose labels are not wanted.
  MeasuredParcels measure(const OpenScene& scene) const;

  /// A sample for each label, in its own season. If the parcels of `scene` are to be mapped too, the same pass fills
  /// `measured`; else that is null. Labels that are one parcel are in one group.
  Dataset read_samples(const OpenScene& scene, const TrainingOptions& training, MeasuredParcels* measured) const;

 private:
  SeasonSamples read(const OpenScene& scene, const io::LabelSpec* labels, const SampleOptions& options,
                     MeasuredParcels* measured) const;

  Job& job_;
  Spatial spatial_;
  io::FeatureTable table_;
};

}  // namespace geo::jobs
