#include "geo/maps/accuracy/area_adjusted.hpp"

#include <fmt/format.h>

#include <cmath>

#include "geo/core/text.hpp"

namespace geo {
namespace {

/// NaN stands for undefined in the arithmetic below, and spreads to whatever depends on it.
Estimate estimate(double value, double variance) {
  const auto defined = [](double number) { return std::isfinite(number) ? Measure(number) : std::nullopt; };
  return {defined(value), std::isfinite(value) ? defined(z95 * std::sqrt(variance)) : std::nullopt};
}

/// A share of a stratum's points: of those that are in the `whole`, the `part`.
struct Tally {
  double size = 0;  // of the stratum
  double points = 0;
  double part = 0;
  double whole = 0;
  bool is_drawn_in_full = false;  // and so has no sampling error
};

/// The ratio of the parts' estimated total to the wholes', with the variance of its linear approximation.
Estimate ratio_of(const std::vector<Tally>& tallies) {
  double top = 0;
  double bottom = 0;
  for (const auto& [size, points, part, whole, is_drawn_in_full] : tallies) {
    top += size * part / points;
    bottom += size * whole / points;
  }
  const double ratio = top / bottom;
  double variance = 0;
  for (const auto& [size, points, part, whole, is_drawn_in_full] : tallies) {
    if (is_drawn_in_full) continue;
    const double squares = part * std::pow(1 - ratio, 2) + (whole - part) * ratio * ratio;
    const double spread = std::max(0.0, squares - std::pow(part - ratio * whole, 2) / points);
    variance += points > 1 ? size * size * spread / (points - 1) / points : NAN;
  }
  return estimate(ratio, variance / (bottom * bottom));
}

/// The least and the most that the parts' total may be. Wilson's limits of each stratum, which hold even where no point
/// is in the part, are added in squares (Zou, Huang and Zhang's method of recovering variance estimates).
std::pair<double, double> limits_of_total(const std::vector<Tally>& tallies) {
  double total = 0;
  double squares_below = 0;
  double squares_above = 0;
  for (const Tally& tally : tallies) {
    const double share = tally.part / tally.points;
    total += tally.size * share;
    if (tally.is_drawn_in_full) continue;
    const auto [low, high] = wilson_interval(tally.part, tally.points);
    squares_below += std::pow(tally.size * (share - low), 2);
    squares_above += std::pow(tally.size * (high - share), 2);
  }
  return {std::max(0.0, total - std::sqrt(squares_below)), total + std::sqrt(squares_above)};
}

/// The points of one stratum, by class.
struct StratumCounts {
  struct Class {
    double right = 0;
    double in_reference = 0;
    double in_map = 0;
  };

  std::size_t index = 0;
  double size = 0;
  double points = 0;
  bool is_drawn_in_full = false;
  double compared = 0;
  double right = 0;
  std::map<ClassId, Class> classes;

  Tally tally(double part, double whole) const { return {size, points, part, whole, is_drawn_in_full}; }

  void add(ClassId reference, ClassId map, double count) {
    compared += count;
    classes[reference].in_reference += count;
    classes[map].in_map += count;
    if (reference != map) return;
    right += count;
    classes[map].right += count;
  }
};

/// Of the part of the strata that the map has a class in.
double mapped_size(const std::vector<StratumCounts>& strata) {
  double size = 0;
  for (const StratumCounts& stratum : strata) size += stratum.size * stratum.compared / stratum.points;
  return size;
}

AreaAdjusted::Class estimate_class(ClassId id, const std::vector<StratumCounts>& strata,
                                   std::optional<std::size_t> own_stratum, Measure hectares) {
  std::vector<Tally> shares;
  std::vector<Tally> areas;
  std::vector<Tally> users;
  std::vector<Tally> producers;
  for (const StratumCounts& stratum : strata) {
    const auto found = stratum.classes.find(id);
    const StratumCounts::Class own = found == stratum.classes.end() ? StratumCounts::Class{} : found->second;
    shares.push_back(stratum.tally(own.in_reference, stratum.compared));
    areas.push_back(stratum.tally(own.in_reference, stratum.points));
    producers.push_back(stratum.tally(own.right, own.in_reference));
    if (own_stratum.value_or(stratum.index) == stratum.index) users.push_back(stratum.tally(own.right, own.in_map));
  }
  const Estimate area = ratio_of(areas);
  const auto scaled = [&](Measure share) { return share && hectares ? Measure(*share * *hectares) : std::nullopt; };
  AreaAdjusted::Class result{
      ratio_of(shares), {scaled(area.value), scaled(area.ci95)}, ratio_of(users), ratio_of(producers)};
  if (!area.value) return result;

  const auto [low, high] = limits_of_total(areas);
  const double mapped = mapped_size(strata);
  std::tie(result.share.low, result.share.high) = std::pair(low / mapped, std::min(1.0, high / mapped));
  if (hectares) std::tie(result.hectares.low, result.hectares.high) = std::pair(low, high);
  return result;
}

AreaAdjusted::Weighted weigh(const Legend& classes, const std::vector<StratumCounts>& strata,
                             const std::vector<PairCounts>& pairs) {
  const double compared = mapped_size(strata);
  ErrorMatrix shares(classes);
  for (const StratumCounts& stratum : strata) {
    for (const auto& [pair, count] : pairs[stratum.index]) {
      shares.add(classes.index_of(pair.first), classes.index_of(pair.second),
                 stratum.size * static_cast<double>(count) / stratum.points / compared);
    }
  }
  Accuracy accuracy = measure_accuracy(shares);
  accuracy.kappa_variance.reset();
  return {std::move(shares), accuracy};
}

/// A stratum in which no point is of a class adds nothing to that class's variance, however large it is.
void note_rare_classes(const Legend& classes, const AreaAdjusted& adjusted, const std::vector<StratumCounts>& strata,
                       double whole, std::vector<std::string>& notes) {
  double heaviest = 0;
  for (const StratumCounts& stratum : strata) {
    if (!stratum.is_drawn_in_full) heaviest = std::max(heaviest, stratum.size / stratum.points / whole);
  }
  std::vector<std::string> rare;
  for (std::size_t i = 0; i < classes.size(); ++i) {
    if (adjusted.classes[i].share.ci95.value_or(1) < heaviest) rare.push_back(classes[i].label());
  }
  if (rare.empty()) return;
  notes.push_back(fmt::format(
      "One point stands for up to {:.2g}% of the area, so parts of these classes may be missed. Their areas' ranges "
      "allow for that, but their producer's accuracies may be lower than shown: {:.300}.",
      100 * heaviest, join(rare)));
}

void drop_intervals(AreaAdjusted& adjusted) {
  adjusted.overall = {adjusted.overall.value};
  for (AreaAdjusted::Class& own : adjusted.classes)
    own = {{own.share.value}, {own.hectares.value}, {own.users.value}, {own.producers.value}};
}

}  // namespace

StratifiedSample sample_of_map(const Legend& classes, const PairCounts& pairs, const Census& census) {
  StratifiedSample sample{{}, std::vector<PairCounts>(classes.size()), true};
  for (const LandClass& land_class : classes) {
    const Cover cover = census.of(land_class.id);
    sample.strata.push_back({land_class.label(), static_cast<double>(cover.pixels),
                             census.knows_areas() ? Measure(cover.hectares) : std::nullopt});
  }
  for (const auto& [pair, count] : pairs) {
    sample.pairs[classes.index_of(pair.second)][pair] = count;
    sample.strata[classes.index_of(pair.second)].points += count;
  }
  return sample;
}

AreaAdjusted adjust_for_area(const Legend& classes, const StratifiedSample& sample, std::vector<std::string>& notes) {
  const bool knows_areas =
      std::ranges::all_of(sample.strata, [](const Stratum& stratum) { return stratum.hectares.has_value(); });
  std::vector<StratumCounts> strata;
  std::vector<Tally> overall;
  double whole = 0;
  for (std::size_t index = 0; index < sample.strata.size(); ++index) {
    const Stratum& stratum = sample.strata[index];
    if (stratum.pixels == 0) continue;
    const auto points = static_cast<double>(stratum.points);
    StratumCounts& counts = strata.emplace_back(
        StratumCounts{index, knows_areas ? *stratum.hectares : stratum.pixels, points, points >= stratum.pixels});
    for (const auto& [pair, count] : sample.pairs[index])
      counts.add(pair.first, pair.second, static_cast<double>(count));
    overall.push_back(counts.tally(counts.right, counts.compared));
    whole += counts.size;
    if (stratum.points > 1 || counts.is_drawn_in_full) continue;
    notes.push_back(fmt::format("The stratum {} has {} are undefined.", stratum.name,
                                stratum.points == 0 ? "no reference point, so the estimates that span all strata"
                                                    : "one reference point, so the intervals that depend on it"));
  }
  if (!knows_areas) notes.emplace_back("The map has no CRS, so its areas are undefined.");

  AreaAdjusted adjusted{ratio_of(overall)};
  for (std::size_t i = 0; i < classes.size(); ++i) {
    adjusted.classes.push_back(estimate_class(classes[i].id, strata,
                                              sample.strata_are_map_classes ? std::optional(i) : std::nullopt,
                                              knows_areas ? Measure(whole) : std::nullopt));
  }
  if (!sample.is_random) drop_intervals(adjusted);
  if (!adjusted.overall.value) return adjusted;
  adjusted.weighted = weigh(classes, strata, sample.pairs);
  note_rare_classes(classes, adjusted, strata, whole, notes);
  return adjusted;
}

std::vector<Estimate> estimate_domain(const Legend& classes, const StratifiedSample& sample,
                                      const std::vector<PairCounts>& inside, double most_hectares) {
  std::vector<std::vector<Tally>> tallies(classes.size());
  double whole = 0;
  for (std::size_t index = 0; index < sample.strata.size(); ++index) {
    const Stratum& stratum = sample.strata[index];
    if (stratum.pixels == 0) continue;
    const auto points = static_cast<double>(stratum.points);
    const double size = stratum.hectares.value_or(NAN);
    whole += size;
    for (std::vector<Tally>& of_class : tallies)
      of_class.push_back({size, points, 0, points, points >= stratum.pixels});
    for (const auto& [pair, count] : inside[index])
      tallies[classes.index_of(pair.first)].back().part += static_cast<double>(count);
  }
  std::vector<Estimate> areas(classes.size());
  for (std::size_t index = 0; index < classes.size(); ++index) {
    const Estimate share = ratio_of(tallies[index]);
    if (!share.value) continue;
    const auto [low, high] = limits_of_total(tallies[index]);
    const double hectares = *share.value * whole;
    areas[index] = {hectares, share.ci95 ? Measure(*share.ci95 * whole) : std::nullopt, std::min(low, most_hectares),
                    std::min(high, std::max(most_hectares, hectares))};
  }
  return areas;
}

}  // namespace geo
