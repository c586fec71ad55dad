#pragma once

// The options that several commands share for labels, the samples that they give, and the method that learns those.

#include "geo/commands/options/options.hpp"
#include "geo/jobs/training/training.hpp"
#include "geo/jobs/training/validation.hpp"

namespace geo::commands {

// Labels and references.
Option& add_labels(Options& options, LabelOptions& labels);
Option& add_reference(Options& options, Words& paths);
void add_where(Options& options, LabelOptions& labels);
void add_xy(Options& options, LabelOptions& labels);
void add_label_crs(Options& options, LabelOptions& labels);
void add_label_dates(Options& options, LabelOptions& labels);
/// The group "Labels".
void add_label_reading(Options& options, LabelOptions& labels);
/// The group "Sampling".
void add_sampling(Options& options, TrainingOptions& training);

// Tables of samples, in place of labels.
void add_samples(Options& options, TrainingOptions& training);
Option& add_group(Options& options, TrainingOptions& training);
/// Both of those, and then the groups on reading a scene and its labels, and on sampling.
void add_training(Options& options, SceneSpec& scene, TrainingOptions& training);
/// Once all are declared: either labels or samples, and with those no option for a scene.
void add_rules_of_samples(Options& options);
void exclude_samples(Option& known);

// The method.
Words method_names();
Words method_names_with_auto();
/// `values` gets it only if it is given, since its default may depend on the samples.
Option& add_method_option(Options& options, const MethodOption& known, OptionValues& values);
void add_filters(Options& options, Spatial& spatial);
void add_search(Options& options, std::optional<SearchKind>& search);
void exclude_model(Option& known);
/// The group "Method". The recipe is then to be `settled`.
void add_recipe(Options& options, Recipe& recipe, const Words& methods = method_names_with_auto());
/// In its standard form. A `UsageError` if its method does not take its options.
Recipe settled(Recipe recipe);

// Its accuracy.
Option& add_folds(Options& options, std::optional<int>& folds);
Option& add_block(Options& options, std::optional<int>& side);
Option& add_area_adjusted(Options& options, bool& is_wanted);

}  // namespace geo::commands
