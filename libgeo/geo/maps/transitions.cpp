#include "geo/maps/transitions.hpp"

#include <set>

#include "geo/core/limits.hpp"
#include "geo/maps/accuracy/class_match.hpp"

namespace geo {
namespace {

/// No more of the first map than this share is left out without a word.
constexpr double negligible_gap = 0.01;
constexpr std::int64_t largest_composed_id = 65'534;

using Pair = std::pair<ClassId, ClassId>;

PairCounts count_all_pairs(const Labels& before, const Labels& after, const Budget& budget, const Progress& progress,
                           Warnings& warnings) {
  const std::string& first = before.info().name;
  const std::string& second = after.info().name;
  PairCounts pairs;
  std::uint64_t left_out = 0;
  const auto add = [&](const Window& window) {
    left_out += count_pairs(before.read(window), after.read(window), pairs);
    if (pairs.size() <= limits::classes) return;
    throw InputError("{} and {} have more pairs of classes than the limit of {}; merge some with landsift reclass",
                     first, second, with_commas(limits::classes));
  };
  if (after.may_touch(before.info().grid.window())) scan({before.info(), {&before, &after}}, budget, add, progress);
  if (pairs.empty()) throw InputError("the maps have no pixel in common; {}", after.explain_miss());
  before.report(warnings);
  after.report(warnings);
  std::uint64_t all = left_out;
  for (const auto& [pair, count] : pairs) all += count;
  if (const double share = static_cast<double>(left_out) / static_cast<double>(all); share > negligible_gap)
    warnings.add("{:.1f}% of {} is left out: {} is nodata there, or does not reach it", 100 * share, first, second);
  return pairs;
}

/// By name if both have names, and else by id.
bool share_a_class(const Legend& first, const Legend& second) {
  const bool by_name =
      std::ranges::any_of(first, &LandClass::is_named) && std::ranges::any_of(second, &LandClass::is_named);
  std::set<std::string> keys;
  const auto key = [&](const LandClass& land_class) {
    return by_name ? casefold(land_class.label()) : std::to_string(land_class.id);
  };
  for (const LandClass& land_class : first) keys.insert(key(land_class));
  return std::ranges::any_of(second, [&](const LandClass& land_class) { return keys.contains(key(land_class)); });
}

/// What stayed is pale, so that change stands out: in the new class's colour, with a tinge of the old, and the
/// darker the later that stands in the legend.
Colour colour_of(const LandClass& from, const LandClass& to, const Legend& classes) {
  const double place = static_cast<double>(classes.index_of(from.id)) / static_cast<double>(classes.size());
  return from.id == to.id ? mix_colours(from.shade(), 0xffffff, 0.78)
                          : mix_colours(mix_colours(to.shade(), from.shade(), 0.2), 0, 0.5 * place);
}

/// The change from class 3 to class 12 is 312, if such ids fit a map with a palette. Else they count from 1.
std::map<Pair, LandClass> name_pairs(const std::set<Pair>& pairs, const Legend& classes) {
  const ClassId highest = classes[classes.size() - 1].id;
  std::int64_t base = 10;
  while (base <= highest) base *= 10;
  const bool composes = classes[0].id >= 0 && highest <= largest_composed_id / (base + 1);
  std::map<Pair, LandClass> named;
  std::set<Colour> colours;
  for (const Pair& pair : pairs) {
    const LandClass from = classes.get(pair.first);
    const LandClass to = classes.get(pair.second);
    Colour colour = colour_of(from, to, classes);
    while (!colours.insert(colour).second) colour = (colour + 0x010305) & 0xffffff;
    const auto id = static_cast<ClassId>(composes ? from.id * base + to.id : std::ssize(named) + 1);
    named[pair] = {id, from.label() + (from.id == to.id ? " unchanged" : " to " + to.label()), colour,
                   !composes || from.id_is_made_up || to.id_is_made_up};
  }
  return named;
}

}  // namespace

Transitions find_transitions(const Labels& before, const Labels& after, const Budget& budget, const Progress& progress,
                             Warnings& warnings) {
  const PairCounts counts = count_all_pairs(before, after, budget, progress, warnings);
  Legend earlier;
  Legend later;
  for (const auto& [pair, count] : counts) {
    earlier.set(before.legend().get(pair.first));
    later.set(after.legend().get(pair.second));
  }
  const Legend known = with_named(earlier, before.legend());
  if (!share_a_class(known, with_named(later, after.legend()))) {
    throw InputError("{} and {} share no class: {}, against {}; give them one legend with landsift reclass or {}",
                     before.info().name, after.info().name, list_classes(earlier), list_classes(later),
                     option("legend"));
  }
  const auto matches = match_classes(later, known, warnings, {after.info().name, before.info().name});
  Legend classes = earlier;
  for (const auto& [id, match] : matches) classes.set(match);
  std::set<Pair> matched;
  for (const auto& [pair, count] : counts) matched.emplace(pair.first, matches.at(pair.second).id);

  const std::map<Pair, LandClass> named = name_pairs(matched, classes);
  Legend legend;
  std::map<ClassId, Pair> pairs;
  for (const auto& [pair, own] : named) {
    legend.set(own);
    pairs[own.id] = pair;
  }
  ClassLookup::Entries ids;
  for (const auto& [pair, count] : counts) {
    ids[earlier.index_of(pair.first) * later.size() + later.index_of(pair.second)] =
        named.at({pair.first, matches.at(pair.second).id}).id;
  }
  return {classes, legend, pairs, ClassLookup({earlier, later}, ids, choose_coding(legend, false).type)};
}

ChangeSource::ChangeSource(const Labels& before, const Labels& after, const Transitions& transitions)
    : before_(before), after_(after), lookup_(transitions.lookup), info_(before.info()) {
  info_.bands = {{.type = choose_coding(transitions.legend, false).type}};
  info_.decoder_bytes += after.info().decoder_bytes;
  const Window pixel{0, 0, 1, 1};
  info_.reading_bytes = before.bytes_to_read(pixel) + after.bytes_to_read(pixel) - info_.decoder_bytes;
  info_.decoder_bytes += lookup_.bytes();
}

Tile ChangeSource::read(const Window& window) const {
  const Tile tiles[] = {before_.read(window), after_.read(window)};
  return lookup_.apply(tiles);
}

}  // namespace geo
