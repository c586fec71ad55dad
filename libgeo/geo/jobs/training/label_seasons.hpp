#pragma once

// Labels that say when they hold, and the seasons of a series in which they are sampled. A field of one year's crop
// would else be learnt from another year's pixels.

#include "geo/jobs/label_options.hpp"
#include "geo/jobs/scenes/open_scene.hpp"

namespace geo::jobs {

struct LabelledSeason {
  std::string name;
  SceneSpec scene;
  std::set<std::optional<DaySpan>> label_dates;  ///< of its labels
};

struct LabelSeasons {
  std::shared_ptr<const std::vector<io::FeatureTable>> layers;  ///< of the labels, with their dates
  std::vector<LabelledSeason> seasons;                          ///< empty if the labels have no dates
  std::optional<SceneSpec> unlabelled;                          ///< the season that was asked for, if it has no labels
  std::string remark_on_map;  ///< why the season that is mapped may not be as expected; may be empty
};

/// The scene to learn the labels from. If they have dates, it is the first of their seasons: the one that was asked
/// for, or else the one with the fewest gaps.
OpenScene open_labelled_scene(Job& job, const SceneSpec& spec, const LabelOptions& labels);

/// Makes such a scene the one to map, with a model that has been trained on it. Returns whether it is still the same.
bool turn_to_mapped_season(Job& job, OpenScene& scene, const Model& model);

/// The name of such a scene's own season; empty if its labels have no dates.
std::string season_name(const OpenScene& scene);

/// How many seasons the labels of such a scene are sampled in; one if they have no dates.
std::size_t season_count(const OpenScene& scene);

/// For the labels of one of those. `group` is the value of `--group`.
io::LabelSpec season_label_spec(const Job& job, const LabelOptions& options, const std::string& group,
                                const OpenScene& scene, std::size_t season);

}  // namespace geo::jobs
