#include "geo/jobs/training/validation.hpp"

#include "geo/core/text.hpp"
#include "geo/engine/devices.hpp"
#include "geo/learn/classification.hpp"

namespace geo::jobs {
namespace {

/// Most recipes share their search with others, so many cost about as much as this many.
constexpr std::size_t most_separate_recipes = 4;

/// Starts the GPU, if it would train the models of so many folds sooner.
void anticipate_training(const Job& job, const Recipe& recipe, const Dataset& samples, int folds) {
  const Method& method = method_of(recipe);
  if (method.about.trains_on_gpu) job.devices().anticipate(folds * method.seconds_to_fit(recipe, samples.size()));
}

}  // namespace

std::string describe_folds(const Folds& folds, const std::string& group_word) {
  const std::string groups = folds.block
                                 ? fmt::format("{} of {} pixels a side", counted(folds.groups, "block"), *folds.block)
                                 : counted(folds.groups, group_word);
  return fmt::format("{} folds of {}", folds.count, groups);
}

Validation::Validation(Job& job, const Dataset& samples, const ValidationOptions& options,
                       std::optional<SearchKind> search)
    : job_(job),
      search_(search),
      group_word_(samples.group_word()),
      folds_(make_folds(samples, {options.fold_count(), options.block, job.seed()}, job.warnings())) {}

void Validation::test(const Dataset& samples, const std::vector<Recipe>& recipes, const Progress& progress) {
  const Recipe widest =
      std::ranges::max(recipes, {}, [](const Recipe& recipe) { return method_of(recipe).fewest_samples(recipe); });
  anticipate_training(job_, widest, samples, folds_.count);
  const SearchChoice search = place_search(job_.engine(), widest, search_, samples.size(),
                                           samples.features.rows * std::min(recipes.size(), most_separate_recipes));
  device_ = search.backend->name();
  std::ranges::move(cross_validate(samples, folds_, recipes, search, progress), std::back_inserter(trials_));
  job_.end_stage();
}

std::vector<Trial> Validation::take_trials() {
  if (trials_.empty()) refuse_small_fold();
  return std::move(trials_);
}

std::string Validation::describe() const { return describe_folds(folds_, group_word_); }

Assessment validate(Job& job, const Dataset& samples, const Model& model, const ValidationOptions& options,
                    std::optional<SearchKind> search) {
  Validation validation(job, samples, options, search);
  validation.test(samples, {model.recipe}, job.engine().begin_task("cross-validating").progress);
  const Trial trial = validation.take_trials()[0];
  Assessment assessment(Classification{&model}.map_legend(), trial.counts, "sample");
  assessment.notes.insert(
      assessment.notes.begin(),
      fmt::format(
          "Cross-validated in {}. From fold to fold, the overall accuracy has a standard deviation of {:.1f} points.",
          validation.describe(), 100 * trial.overall.deviation));
  assessment.group_word = samples.group_word();
  if (const std::vector<std::string>& names = validation.folds().names; !names.empty()) {
    for (const FoldScore& score : trial.folds)
      assessment.groups.push_back({names[score.fold], score.count, score.overall});
    std::ranges::sort(assessment.groups, {}, &Assessment::Group::name);
  }
  return assessment;
}

EstimateValidation validate_estimates(Job& job, const Dataset& plots, const Model& model,
                                      const ValidationOptions& options, std::optional<SearchKind> wanted_search) {
  anticipate_training(job, model.recipe, plots, options.fold_count());
  const SearchChoice search =
      place_search(job.engine(), model.recipe, wanted_search, model.size(), plots.features.rows);
  const Progress progress = job.engine().begin_task("validating").progress;
  const FoldOptions split{options.fold_count(), options.block, job.seed()};
  const std::vector<int> groups = number_groups(plots, split);
  const std::size_t group_count = std::ranges::max(groups) + 1;
  const std::string group_word = group_count < groups.size() ? plots.group_word() : "plot";
  EstimateValidation result{.observed = *plots.quantities(), .titles = plots.titles, .device = search.backend->name()};

  const auto leaving_out = [](const std::string& parts) { return "Leaving out each of " + parts + " in turn"; };
  std::optional<Matrix> estimates;
  if (!options.folds) estimates = method_of(model.recipe).estimate_without_groups(model, groups, search, progress);
  if (estimates) {
    result.estimates = std::move(*estimates);
    result.method = leaving_out(counted(group_count, options.block ? "block" : group_word));
  } else {
    const Folds folds = make_folds(plots, split, job.warnings());
    result.estimates = predict_held_out(plots, folds, model.recipe, search, progress).scores.values;
    result.method = leaving_out(describe_folds(folds, group_word));
  }
  job.end_stage();
  return result;
}

}  // namespace geo::jobs
