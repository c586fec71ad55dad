#pragma once

// Mapping labelled land by models that have not seen its labels.

#include "geo/engine/held_out_kernel.hpp"
#include "geo/jobs/training/validation.hpp"

namespace geo::jobs {

/// With a warning for classes that lie in one fold only, and that its model therefore does not know.
Folds make_held_out_folds(Job& job, const Dataset& samples, const FoldOptions& options);

/// For each fold the like of `model`, from the samples that are not in it.
std::vector<Model> train_without_folds(Job& job, const Dataset& samples, const Folds& folds, const Model& model);

/// `model` was trained on `samples`, and those of the scene that is mapped are from `labels`.
HeldOutModels hold_out(Job& job, const Dataset& samples, const Model& model, const ValidationOptions& options,
                       std::shared_ptr<const Labels> labels);

/// Of the samples, those that are pixels of `region` in the season of this name, if they have seasons.
std::size_t samples_in(const Dataset& samples, const Window& region, const std::string& season);

}  // namespace geo::jobs
