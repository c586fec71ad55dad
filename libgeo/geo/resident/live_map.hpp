#pragma once

#include "geo/resident/kept_scene.hpp"
#include "geo/resident/views.hpp"

namespace geo::resident {

/// A scene's features, and the model of the latest labels. Each function answers the request of its name.
class LiveMap {
 public:
  /// It refers to `scene`, whose bands pass through the filters of `spatial`.
  LiveMap(const KeptScene& scene, const Spatial& spatial, const Budget& budget);

  /// The model is the one that `classify` trains with the same options. A draft is for a first look: it learns from a
  /// few of the pixels that have been read already. If training fails, there is no model.
  Reply train(Job& job, const RequestOptions& given, bool is_draft);
  /// Reads the features of a small window, where a label is being drawn.
  Reply prepare(const Json& request);
  Reply map(Job& job, const Json& request);
  Reply paint(Job& job, const Json& request);
  /// As `train --validate`.
  Reply validate(Job& job) const;
  /// As `audit`. Features are known by their places in the labels' file.
  Reply audit(Job& job) const;
  Reply grow(const Json& request);

 private:
  struct Trained {
    Dataset samples;
    Recipe asked;
    Model model;
    Mapper mapper{model};
  };

  Dataset read_samples(Job& job, const TrainingOptions& training, bool is_draft);
  Dataset read_dated_samples(Job& job, const TrainingOptions& training) const;
  View view_of(Job& job, const Json& request);
  Trained& trained() const;

  const KeptScene& kept_;
  Spatial spatial_;
  std::unique_ptr<RasterSource> filtered_;  // null without filters
  const RasterSource& features_;
  FeatureCache cache_;
  int latest_step_ = 1;                             // of a view
  std::map<std::string, ColourStretch> stretches_;  // by period
  std::unique_ptr<Trained> trained_;
};

}  // namespace geo::resident
