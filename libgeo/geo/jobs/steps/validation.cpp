#include "geo/jobs/steps/validation.hpp"

#include "geo/core/text.hpp"
#include "geo/learn/classification.hpp"

namespace geo::jobs {
namespace {

/// Most recipes share their search with others, so many cost about as much as this many.
constexpr std::size_t most_separate_recipes = 4;

}  // namespace

Validation::Validation(Job& job, const Dataset& samples, const ValidationOptions& options,
                       std::optional<SearchKind> search)
    : job_(job),
      search_(search),
      group_word_(samples.group_word()),
      folds_(make_folds(samples, {options.folds, options.block, job.seed()}, job.warnings())) {}

void Validation::test(const Dataset& samples, const std::vector<Recipe>& recipes, const Progress& progress) {
  const Recipe widest =
      std::ranges::max(recipes, {}, [](const Recipe& own) { return method_of(own).fewest_samples(own); });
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

std::string Validation::describe() const {
  const std::string groups = folds_.block
                                 ? fmt::format("{} of {} pixels a side", counted(folds_.groups, "block"), *folds_.block)
                                 : counted(folds_.groups, group_word_);
  return fmt::format("{} folds of {}", folds_.count, groups);
}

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
  return assessment;
}

}  // namespace geo::jobs
