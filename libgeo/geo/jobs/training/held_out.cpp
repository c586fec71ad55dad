#include "geo/jobs/training/held_out.hpp"

#include "geo/learn/fit.hpp"

namespace geo::jobs {
namespace {

using FoldFinder = std::function<std::vector<int>(const Window&)>;

/// A feature of which no sample was drawn is in no fold.
FoldFinder folds_of_features(const Dataset& samples, const Folds& folds, std::shared_ptr<const Labels> labels) {
  std::vector<int> of_feature(std::ranges::max(samples.origins, {}, &Origin::group).group + 1, HeldOutModels::no_fold);
  for (std::size_t row = 0; row < samples.origins.size(); ++row)
    of_feature[samples.origins[row].group] = folds.of_sample[row];
  return [of_feature, labels = std::move(labels)](const Window& window) {
    const Tile tile = labels->read(window);
    const auto* features = tile.bands[1].as<std::int32_t>();
    std::vector<int> found(window.pixels(), HeldOutModels::no_fold);
    for (std::size_t pixel = 0; pixel < found.size(); ++pixel) {
      if (tile.valid[pixel] && features[pixel] < std::ssize(of_feature)) found[pixel] = of_feature[features[pixel]];
    }
    return found;
  };
}

FoldFinder folds_of_blocks(const Folds& folds) {
  return [blocks = folds.blocks](const Window& window) {
    std::vector<int> found(window.pixels(), HeldOutModels::no_fold);
    for (const auto& [block, fold] : blocks) {
      const Window part = intersection(block, window);
      if (part.empty()) continue;
      for (int row = part.row; row < part.end_row(); ++row)
        std::fill_n(&found[window.offset(part.col, row)], part.width, fold);
    }
    return found;
  };
}

FoldFinder marking_untestable(FoldFinder folds_in, Legend untestable, std::shared_ptr<const Labels> labels) {
  if (untestable.empty()) return folds_in;
  return [folds_in = std::move(folds_in), untestable = std::move(untestable),
          labels = std::move(labels)](const Window& window) {
    std::vector<int> found = folds_in(window);
    const Tile tile = labels->read(window);
    for (std::size_t pixel = 0; pixel < found.size(); ++pixel) {
      if (!tile.valid[pixel]) continue;
      if (untestable.find(static_cast<ClassId>(tile.bands[0].at(pixel)))) found[pixel] = HeldOutModels::untestable;
    }
    return found;
  };
}

}  // namespace

Folds make_held_out_folds(Job& job, const Dataset& samples, const FoldOptions& options) {
  Warnings of_accuracy;
  Folds folds = make_folds(samples, options, of_accuracy);
  const Legend lone = untestable_classes(samples, folds);
  if (!lone.empty()) {
    job.warnings().add(
        "{} in one fold only, so no other fold can tell it, and what is labelled so gets no class: {:.300}",
        counted(lone.size(), "class lies", "classes lie"), join(lone.labels()));
  }
  return folds;
}

std::vector<Model> train_without_folds(Job& job, const Dataset& samples, const Folds& folds, const Model& model) {
  const Task task = job.engine().begin_task("training the folds");
  Warnings repeated;
  std::vector<Model> models;
  for (int fold = 0; fold < folds.count; ++fold) {
    const FoldRows rows = rows_of_fold(samples, folds, fold, gap_between_folds(model.recipe));
    if (rows.training.size() < method_of(model.recipe).fewest_samples(model.recipe)) refuse_small_fold();
    const Task part{task.device_for, repeated, part_of(task.progress, fold, folds.count)};
    models.emplace_back(fit_model(select_rows(samples, rows.training), model.recipe, part)).bands = model.bands;
  }
  job.warnings().add_reading("what is labelled is classified in {}, each by a model that has not seen it",
                             describe_folds(folds, samples.group_word()));
  job.end_stage();
  return models;
}

HeldOutModels hold_out(Job& job, const Dataset& samples, const Model& model, const ValidationOptions& options,
                       std::shared_ptr<const Labels> labels) {
  const Folds folds = make_held_out_folds(job, samples, {options.fold_count(), options.block, job.seed()});
  std::vector<Model> models = train_without_folds(job, samples, folds, model);
  FoldFinder folds_in = folds.block ? folds_of_blocks(folds) : folds_of_features(samples, folds, labels);
  return {std::move(models),
          marking_untestable(std::move(folds_in), untestable_classes(samples, folds), std::move(labels))};
}

std::size_t samples_in(const Dataset& samples, const Window& region, const std::string& season) {
  return std::ranges::count_if(samples.origins, [&](const Origin& place) {
    const bool is_of_season = samples.season_names.empty() || samples.season_names[place.group] == season;
    return is_of_season && !intersection(region, {place.col, place.row, 1, 1}).empty();
  });
}

}  // namespace geo::jobs
