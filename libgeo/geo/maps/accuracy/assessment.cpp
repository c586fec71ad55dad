#include "geo/maps/accuracy/assessment.hpp"

#include <cmath>

#include "geo/core/parallel.hpp"
#include "geo/core/text.hpp"
#include "geo/maps/accuracy/class_match.hpp"
#include "geo/maps/accuracy/disagreement.hpp"
#include "geo/maps/accuracy/error_matrix.hpp"
#include "geo/maps/accuracy/training_overlap.hpp"

namespace geo {
namespace {

/// A sample's strata cover the map if their areas differ by less than this share.
constexpr double same_coverage = 0.005;

bool holds(const Window& window, const LabelPoint& point) {
  return !intersection(window, {point.col, point.row, 1, 1}).empty();
}

/// One pass over a map and its reference.
class Comparison {
 public:
  Comparison(const Labels& map, const Labels& reference, const AssessOptions& options)
      : pairs_by_stratum(reference.strata().size()),
        with_training(options.training_marks, map.info().grid),
        map_(map),
        reference_(reference),
        points_(reference.points().begin(), reference.points().end()) {
    std::ranges::stable_sort(points_, {}, &LabelPoint::row);
    const Grid& grid = map.info().grid;
    if (options.reads_whole_map(reference)) census.emplace(options.areas);
    if (options.pictures) disagreement.emplace(thumbnail.emplace(grid.window(), page_picture_side));
  }

  void add(const Window& window) {
    std::vector<LabelPoint> points;
    std::copy_if(std::ranges::lower_bound(points_, window.row, {}, &LabelPoint::row),
                 std::ranges::lower_bound(points_, window.end_row(), {}, &LabelPoint::row), std::back_inserter(points),
                 [&](const LabelPoint& point) { return holds(window, point); });
    const bool has_areas = reference_.may_touch(window);
    if (!has_areas && points.empty() && !census) return;
    const Tile mapped = map_.read(window);
    PairCounts found;
    if (has_areas) add_areas(reference_.read(window), mapped, found);
    for (const LabelPoint& point : points) add_point(point, mapped, found);
    if (census) census->add(mapped);
    if (thumbnail) thumbnail->add(mapped);

    check_class_count(census ? census->classes().size() : 0, map_);
    for (const auto& [pair, count] : found) {
      pairs[pair] += count;
      if (!reference_classes.find(pair.first)) reference_classes.set(reference_.legend().get(pair.first));
      if (!map_classes.find(pair.second)) map_classes.set(map_.legend().get(pair.second));
      check_class_count(reference_classes.size(), reference_);
      check_class_count(map_classes.size(), map_);
    }
  }

  PairCounts pairs;
  std::vector<PairCounts> pairs_by_stratum;
  Legend reference_classes;  // those of the pairs
  Legend map_classes;
  std::uint64_t on_nodata = 0;
  std::vector<std::pair<LabelPoint, ClassId>> mapped_points;  // each with its class in the map
  std::uint64_t of_other_maps = 0;
  TrainingOverlap with_training;
  std::optional<Census> census;
  std::optional<Thumbnail> thumbnail;
  std::optional<DisagreementMap> disagreement;

 private:
  void add_areas(const Tile& reference, const Tile& mapped, PairCounts& found) {
    on_nodata += count_pairs(reference, mapped, found);
    if (disagreement) disagreement->add(reference, mapped);
    with_training.add(reference, mapped);
  }

  void add_point(const LabelPoint& point, const Tile& mapped, PairCounts& found) {
    const std::size_t pixel = mapped.window.offset(point.col, point.row);
    if (!mapped.valid[pixel]) {
      ++on_nodata;
      return;
    }
    const auto id = static_cast<ClassId>(mapped.bands[0].at(pixel));
    ++found[{point.id, id}];
    mapped_points.emplace_back(point, id);
    if (!pairs_by_stratum.empty()) ++pairs_by_stratum[point.stratum][{point.id, id}];
    if (point.map_class && point.map_class != id) ++of_other_maps;
    if (disagreement) disagreement->add(point, id);
    with_training.add(point.col, point.row, point.id);
  }

  const Labels& map_;
  const Labels& reference_;
  std::vector<LabelPoint> points_;
};

using Matches = std::map<ClassId, LandClass>;

/// With the reference's classes under the map's ids.
PairCounts matched(const PairCounts& pairs, const Matches& matches) {
  PairCounts result;
  for (const auto& [pair, count] : pairs) result[{matches.at(pair.first).id, pair.second}] += count;
  return result;
}

/// The strata that the points carry. Those without hectares are taken to be in pixels like this map's.
StratifiedSample own_strata(const Labels& reference, const Comparison& comparison, const Matches& matches,
                            const Census& census, Warnings& warnings) {
  StratifiedSample sample{{reference.strata().begin(), reference.strata().end()}};
  const auto pixels = static_cast<double>(census.pixels());
  const double hectares = census.total().hectares;
  double covered = 0;
  for (Stratum& stratum : sample.strata) {
    if (!stratum.hectares && census.knows_areas()) stratum.hectares = stratum.pixels * hectares / pixels;
    covered += census.knows_areas() ? *stratum.hectares / hectares : stratum.pixels / pixels;
  }
  for (const PairCounts& pairs : comparison.pairs_by_stratum) sample.pairs.push_back(matched(pairs, matches));
  if (std::abs(covered - 1) > same_coverage) {
    warnings.add(
        "the strata of {} add up to {:.1f}% of this map's area; the estimates are for the land that both cover",
        reference.info().name, 100 * covered);
  }
  return sample;
}

/// Whether each stratum's points lie in one class of the map, and each class's in one stratum.
bool strata_are_map_classes(const Comparison& comparison) {
  std::set<ClassId> seen;
  for (const PairCounts& pairs : comparison.pairs_by_stratum) {
    std::set<ClassId> own;
    for (const auto& [pair, count] : pairs) own.insert(pair.second);
    if (own.size() > 1) return false;
    if (!own.empty() && !seen.insert(*own.begin()).second) return false;
  }
  return true;
}

enum class Weights { none, own_strata, map_classes };

/// An `InputError` if the points must be weighed, and their weights are not known.
Weights choose_weights(const Labels& reference, const Comparison& comparison, bool are_asked_for, bool only_points) {
  if (!are_asked_for && !reference.is_stratified()) return Weights::none;
  if (!only_points) return Weights::map_classes;
  if (!reference.strata().empty() && reference.strata()[0].pixels > 0) return Weights::own_strata;
  const std::string& name = reference.info().name;
  if (comparison.of_other_maps > 0) {
    throw InputError(
        "the map_class of {} in {} is not this map's, so they were drawn from another map; give each point that "
        "map's class as 'stratum', and the class's size as 'stratum_pixels'",
        counted(comparison.of_other_maps, "point"), name);
  }
  if (strata_are_map_classes(comparison)) return Weights::map_classes;
  throw InputError(
      "the strata of {} are not the map's classes, and have no sizes; give those in a field 'stratum_pixels' or, if "
      "the points were not drawn by strata, rename the field 'stratum'",
      name);
}

Assessment::Zone estimate_zone(const Domain& zone, const Legend& classes, const StratifiedSample& sample,
                               const Comparison& comparison, const Matches& matches) {
  Assessment::Zone estimated{zone};
  std::vector<PairCounts> inside(sample.strata.size());
  for (const auto& [point, mapped] : comparison.mapped_points) {
    if (!zone.holds(point.col, point.row)) continue;
    const std::size_t stratum = sample.strata_are_map_classes ? classes.index_of(mapped) : point.stratum;
    ++inside[stratum][{matches.at(point.id).id, mapped}];
    ++estimated.points;
  }
  estimated.hectares = estimate_domain(classes, sample, inside, total_of(zone.covers).hectares);
  return estimated;
}

void note_thin_zones(Assessment& assessment) {
  constexpr std::size_t fewest_points = 30;
  std::vector<std::string> thin;
  for (const Assessment::Zone& zone : assessment.zones) {
    if (zone.points < fewest_points) thin.push_back(zone.name);
  }
  if (thin.empty()) return;
  assessment.notes.push_back(fmt::format("{} under {} points, so only the intervals say much there: {:.300}.",
                                         counted(thin.size(), "zone has", "zones have"), fewest_points, join(thin)));
}

void adjust(Assessment& assessment, Weights weights, const Labels& reference, const Comparison& comparison,
            const Matches& matches, std::span<const Domain> zones, Warnings& warnings) {
  const Census& census = assessment.census.value();
  const Legend& classes = assessment.matrix.classes();
  const bool has_strata = weights == Weights::own_strata;
  assessment.notes.push_back(
      fmt::format("Area-adjusted estimates hold only for a probability sample, with {}.",
                  has_strata ? "the strata that its points give" : "the map's classes as strata"));
  StratifiedSample sample = has_strata ? own_strata(reference, comparison, matches, census, warnings)
                                       : sample_of_map(classes, matched(comparison.pairs, matches), census);
  sample.is_random = assessment.has_intervals();
  if (!sample.is_random)
    assessment.notes.emplace_back("Polygons and rasters are no probability sample, so there are no intervals.");
  assessment.adjusted = adjust_for_area(classes, sample, assessment.notes);

  if (!zones.empty() && !sample.is_random)
    throw InputError("{} needs a random sample of points, and {} has polygons or pixels; landsift sample draws one",
                     option("zones"), reference.info().name);
  assessment.zones.resize(zones.size());
  parallel_each(zones.size(), [&](std::size_t zone) {
    assessment.zones[zone] = estimate_zone(zones[zone], classes, sample, comparison, matches);
  });
  note_thin_zones(assessment);
}

}  // namespace

Assessment::Assessment(const Legend& classes, const PairCounts& pairs, std::string counted_unit)
    : matrix(classes, pairs), accuracy(measure_accuracy(matrix)), unit(std::move(counted_unit)) {
  std::vector<std::string> unmapped;
  std::vector<std::string> unreferenced;
  for (std::size_t i = 0; i < classes.size(); ++i) {
    if (!accuracy.classes[i].users) unmapped.push_back(classes[i].label());
    if (!accuracy.classes[i].producers) unreferenced.push_back(classes[i].label());
  }
  if (!unmapped.empty())
    notes.push_back(fmt::format("User's accuracy is undefined for a class that no compared {} is mapped as: {}.", unit,
                                join(unmapped)));
  if (!unreferenced.empty())
    notes.push_back(
        fmt::format("Producer's accuracy is undefined for a class that the reference lacks: {}.", join(unreferenced)));
  if (!accuracy.kappa)
    notes.emplace_back("Kappa is undefined, since the map and the reference hold one and the same class.");
}

std::size_t assessment_bytes(std::size_t reference_classes, std::size_t map_classes, std::size_t compared,
                             int matrices) {
  // A pair is a node of a std::map: in its thread's counts, its window's, those of the whole map, and each matrix.
  constexpr std::size_t node_bytes = 64;
  return std::min(reference_classes * map_classes, compared) * (4 + matrices) * node_bytes;
}

std::size_t assessment_picture_bytes(const Window& map) { return 2 * picture_bytes(map, page_picture_side); }

Assessment assess(const Labels& map, const Labels& reference, const AssessOptions& options, Warnings& warnings) {
  Comparison comparison(map, reference, options);
  scan(
      {map.info(), {&map, &reference}}, options.budget, [&](const Window& window) { comparison.add(window); },
      options.progress);

  const std::string& name = reference.info().name;
  if (comparison.pairs.empty() && comparison.on_nodata == 0) throw InputError("{}", reference.explain_miss());
  if (comparison.pairs.empty()) throw InputError("all of {} lies on the nodata of {}", name, map.info().name);

  const Matches matches =
      match_classes(comparison.reference_classes, with_named(comparison.map_classes, map.legend()), warnings);
  if (std::ranges::none_of(matches, [&](const auto& match) { return comparison.map_classes.find(match.second.id); }))
    warnings.add(
        "{} and the map have no class in common where they meet; if they number them differently, name them with {}",
        name, option("legend"));
  Legend classes = comparison.map_classes;
  for (const auto& [id, match] : matches) classes.set(match);
  const PairCounts pairs = matched(comparison.pairs, matches);
  std::uint64_t total = 0;
  for (const auto& [pair, count] : pairs) total += count;
  const bool only_points = comparison.mapped_points.size() == total;
  const Weights weights = choose_weights(reference, comparison, options.area_adjusted, only_points);
  Legend map_legend;
  for (const Census census = comparison.census.value_or(Census()); const auto& [id, cover] : census.classes()) {
    map_legend.set(classes.find(id) ? classes.get(id) : map.legend().get(id));
    if (weights != Weights::none) classes.set(map_legend.get(id));
  }
  Assessment assessment(classes, pairs, only_points ? "point" : "pixel");
  assessment.map_legend = map_legend;
  assessment.census = comparison.census;
  if (comparison.thumbnail && comparison.disagreement) {
    assessment.map_picture = comparison.thumbnail->paint(map_legend);
    assessment.disagreement_picture = comparison.disagreement->paint(*comparison.thumbnail, matches);
  }
  map.report(warnings);
  reference.report(warnings);
  if (const std::uint64_t zeros = reference.zeros_left_out(); zeros > 0) {
    assessment.notes.push_back(
        fmt::format("The reference declares no nodata, and is 0 in {}, which are left out.", counted(zeros, "pixel")));
  }
  if (comparison.on_nodata > 0)
    warnings.add("{} of {} left out: on the map's nodata", counted(comparison.on_nodata, assessment.unit), name);
  if (const Measure share = comparison.with_training.share_found(matches, pairs)) {
    warnings.add("{} holds the map's training data (about {:.0f}% of it), so the accuracy is optimistic", name,
                 100 * *share);
  }
  if (weights != Weights::none) adjust(assessment, weights, reference, comparison, matches, options.zones, warnings);
  return assessment;
}

}  // namespace geo
