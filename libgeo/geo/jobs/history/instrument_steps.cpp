#include "geo/jobs/history/instrument_steps.hpp"

#include <cmath>

#include "geo/catalogue/instruments.hpp"
#include "geo/learn/checks/range_check.hpp"

namespace geo::jobs {
namespace {

/// So many years on each side are compared. More would take slow, real change for a step.
constexpr std::size_t years_to_compare = 3;
/// As a share of the samples' range, which is about four of their standard deviations.
constexpr double largest_step = 0.2;

using Years = std::vector<SeasonScene*>;

/// That of most of its acquisitions; empty if their names do not tell.
std::string instrument_of(const OpenScene& scene) {
  std::map<std::string, int> counts;
  for (const SeriesSummary summary = scene.series->summary(); const SeriesSummary::Period& period : summary.periods) {
    for (const SeriesSummary::Acquisition& acquisition : period.acquisitions)
      ++counts[instrument_named_in(without_folders(acquisition.name))];
  }
  const auto commonest = std::ranges::max_element(counts, {}, [](const auto& count) { return count.second; });
  return commonest == counts.end() ? "" : commonest->first;
}

Years nearest_to(const Years& others, Years years) {
  const auto distance = [&](const SeasonScene* year) {
    int least = std::numeric_limits<int>::max();
    for (const SeasonScene* other : others)
      least = std::min(least, std::abs(year->season.year() - other->season.year()));
    return least;
  };
  std::ranges::stable_sort(years, {}, distance);
  years.resize(std::min(years.size(), years_to_compare));
  return years;
}

/// The mean of `levels_of_bands` over the years; empty if none has a valid pixel where it is looked at.
std::vector<double> mean_levels(const Years& years, const Model& model) {
  std::vector<double> sums;
  int count = 0;
  for (const SeasonScene* year : years) {
    const std::vector<double> levels = levels_of_bands(*year->scene->raster, model);
    if (levels.empty()) continue;
    sums.resize(levels.size());
    std::ranges::transform(sums, levels, sums.begin(), std::plus());
    ++count;
  }
  for (double& sum : sums) sum /= count;
  return sums;
}

/// The root mean square over the bands, where the two meet in time.
double step_between(const Years& first, const Years& second, const Model& model) {
  const std::vector<double> of_first = mean_levels(nearest_to(second, first), model);
  const std::vector<double> of_second = mean_levels(nearest_to(first, second), model);
  if (of_first.empty() || of_second.empty()) return 0;
  double squares = 0;
  for (std::size_t band = 0; band < of_first.size(); ++band) squares += std::pow(of_first[band] - of_second[band], 2);
  return std::sqrt(squares / static_cast<double>(of_first.size()));
}

std::string list_years(const Years& years) {
  std::vector<std::string> names;
  for (const SeasonScene* year : years) names.push_back(std::to_string(year->season.year()));
  return join(names);
}

}  // namespace

void leave_out_unlike_instruments(std::vector<SeasonScene>& years, const Model& model, std::optional<int> training_year,
                                  Warnings& warnings) {
  std::map<std::string, Years> by_instrument;
  std::string of_training;
  for (SeasonScene& year : years) {
    const std::string instrument = year.scene ? instrument_of(*year.scene) : "";
    if (instrument.empty()) continue;
    by_instrument[instrument].push_back(&year);
    if (year.season.year() == training_year) of_training = instrument;
  }
  if (by_instrument.size() < 2) return;

  const std::string standard = of_training.empty() ? by_instrument.begin()->first : of_training;
  for (const auto& [instrument, its_years] : by_instrument) {
    if (instrument == standard) continue;
    const double step = step_between(by_instrument.at(standard), its_years, model);
    if (step <= largest_step) continue;
    const std::string cause =
        fmt::format("the values step by {:.0f}% of the samples' range between {} and {}, which would show as change",
                    100 * step, standard, instrument);
    if (of_training.empty()) {
      throw InputError("{}; keep to the years of one with {} and {} or, if the change is real, give {}", cause,
                       option("from"), option("to"), option("allow", "range"));
    }
    warnings.add("{}; so the years of {} are taken as without data, unless {} uses them: {:.300}", cause, instrument,
                 option("allow", "range"), list_years(its_years));
    for (SeasonScene* year : its_years) year->scene.reset();
  }
}

}  // namespace geo::jobs
