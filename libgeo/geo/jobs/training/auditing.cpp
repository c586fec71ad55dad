#include "geo/jobs/training/auditing.hpp"

#include "geo/engine/mapper.hpp"

namespace geo::jobs {
namespace {

/// More features than this are held out in the usual number of folds.
constexpr int most_held_out_alone = 100;
constexpr int usual_audit_folds = 10;

/// That of each sample. Several features may be held out together, and are still audited one by one.
std::vector<int> features_of_samples(const Dataset& samples) {
  std::vector<int> numbers(samples.origins.size());
  std::ranges::transform(samples.origins, numbers.begin(), &Origin::group);
  return numbers;
}

}  // namespace

AuditedSamples audit_samples(Job& job, const Dataset& samples, const Recipe& asked, const ValidationOptions& options) {
  FoldOptions split{options.folds.value_or(usual_audit_folds), options.block, job.seed()};
  split.block = block_side(samples, split);
  const std::vector<int> groups = number_groups(samples, split);
  const std::vector<int> features = features_of_samples(samples);
  const int count = std::ranges::max(groups) + 1;
  if (!options.folds && !split.block && count <= most_held_out_alone) split.count = count;
  split.count = std::min(split.count, count);
  Folds folds = make_folds(samples, split, job.warnings());
  const bool are_drawn = !split.block && !samples.from_tables;
  ModelSize size = samples.size();
  if (are_drawn) {
    folds.may_train = draw_for_audit(features, job.seed());
    size.samples = std::ranges::count(folds.may_train, true);
  }
  Recipe recipe = method_of(asked).complete(asked, size);
  recipe.seed = job.seed();
  const SearchChoice search = place_search(job.engine(), recipe, {}, size, samples.features.rows);
  const auto held_out = predict_held_out(samples, folds, recipe, search, job.engine().begin_task("auditing").progress);

  Audit audit{samples.classes().legend, audit_features(samples, split.block ? groups : features, held_out)};
  audit.unit = split.block ? "block" : samples.from_tables ? "group" : "feature";
  audit.method = counted(count, split.block ? "block" : samples.group_word()) +
                 (folds.count == count ? ", each in turn" : fmt::format(", in {} folds", folds.count));
  return {std::move(audit), recipe, are_drawn};
}

}  // namespace geo::jobs
