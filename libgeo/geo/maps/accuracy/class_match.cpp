#include "geo/maps/accuracy/class_match.hpp"

#include <algorithm>
#include <set>

#include "geo/core/text.hpp"

namespace geo {
namespace {

bool is_named_by_colour(const LandClass& land_class) {
  return land_class.colour && land_class.name == to_hex(*land_class.colour);
}

const LandClass* namesake(const LandClass& wanted, const Legend& map) {
  if (wanted.name.empty()) return nullptr;
  const LandClass* same_id = map.find(wanted.id);
  if (same_id && casefold(same_id->name) == casefold(wanted.name)) return same_id;
  if (const LandClass* named = map.find_name(wanted.name)) return named;
  return is_named_by_colour(wanted) ? map.find_colour(*wanted.colour) : nullptr;
}

/// A picture's classes are named by their colours.
bool has_own_name(const LandClass& land_class) { return !land_class.name.empty() && !is_named_by_colour(land_class); }

std::vector<std::string> words_in(const std::string& name) { return split(casefold(name), " _-,/()"); }

/// As "forrest" is of "forest", and "class 2" is not of "class 1".
bool is_slip_of(const std::string& name, const std::string& other) {
  constexpr std::size_t shortest_word = 5;
  const auto is_alike = [](const std::string& word, const std::string& other_word) {
    if (word == other_word) return true;
    if (std::min(word.size(), other_word.size()) < shortest_word) return false;
    return word.find_first_of("0123456789") == std::string::npos && typos_between(word, other_word) == 1;
  };
  return !other.empty() && std::ranges::equal(words_in(name), words_in(other), is_alike);
}

/// Such a name would count as a class that the map never finds.
void refuse_slip(const LandClass& wanted, const Legend& map, const MatchRoles& roles) {
  for (const LandClass& land_class : map) {
    if (!is_slip_of(wanted.name, land_class.name)) continue;
    throw InputError("{} has a class '{}', and {} has '{}'; correct the name, or rename it with a reclass table",
                     roles.reference, wanted.name, roles.map, land_class.name);
  }
}

/// Whether two names leave room for being one class, as "Water" and "Open water" do.
bool may_agree(const LandClass& one, const LandClass& other) {
  if (!has_own_name(one) || !has_own_name(other) || is_slip_of(one.name, other.name)) return true;
  const std::vector<std::string> words = words_in(one.name);
  const std::vector<std::string> other_words = words_in(other.name);
  return std::ranges::find_first_of(words, other_words) != words.end();
}

}  // namespace

std::map<ClassId, LandClass> match_classes(const Legend& reference, const Legend& map, Warnings& warnings,
                                           const MatchRoles& roles) {
  std::map<ClassId, LandClass> matches;
  std::set<ClassId> taken;
  std::vector<std::string> renumbered;
  for (const LandClass& wanted : reference) {
    const LandClass* found = namesake(wanted, map);
    if (!found) continue;
    matches[wanted.id] = *found;
    taken.insert(found->id);
    if (found->id != wanted.id && !wanted.id_is_made_up && !found->id_is_made_up) renumbered.push_back(wanted.name);
  }
  if (matches.empty() && std::ranges::all_of(reference, &LandClass::id_is_made_up)) {
    throw InputError("{} names its classes, such as '{}', but {} has none of those names; give them with {}",
                     roles.reference, reference[0].name, roles.map, option("legend"));
  }
  if (!renumbered.empty())
    warnings.add_reading("{} and {} number these classes differently, so they are matched by name: {:.300}", roles.map,
                         roles.reference, join(renumbered));

  std::vector<std::string> doubtful;
  std::vector<std::string> contradictory;
  std::vector<std::string> unknown;
  ClassId next = 1;
  for (const LandClass& wanted : reference) {
    if (matches.contains(wanted.id)) continue;
    const LandClass counterpart = map.get(wanted.id);
    const bool other_name = !wanted.name.empty() && !counterpart.name.empty();
    if (wanted.id_is_made_up || taken.contains(wanted.id) ||
        (other_name && counterpart.id_is_made_up && !taken.empty())) {
      if (has_own_name(wanted)) refuse_slip(wanted, map, roles);
      while (map.find(next) || reference.find(next)) ++next;
      matches[wanted.id] = {next++, wanted.label(), wanted.colour, true};
      unknown.push_back(wanted.label());
      continue;
    }
    matches[wanted.id] = overlay(wanted, counterpart);
    if (other_name || counterpart.id_is_made_up)
      doubtful.push_back(fmt::format("{} = {}", wanted.label(), counterpart.label()));
    if (!may_agree(wanted, counterpart)) contradictory.push_back(doubtful.back());
  }
  const bool number_alike = renumbered.empty() && 2 * contradictory.size() < reference.size();
  if (!contradictory.empty() && !number_alike) {
    throw InputError("{} and {} name the same ids differently; say with a reclass table which is which: {:.300}",
                     roles.reference, roles.map, join(contradictory));
  }
  if (!unknown.empty())
    warnings.add("{} has no class of these names in {}: {:.300}", roles.map, roles.reference, join(unknown));
  if (!doubtful.empty())
    warnings.add("classes are matched by id alone; check that {} means the same as {}: {:.400}", roles.reference,
                 roles.map, join(doubtful));
  return matches;
}

}  // namespace geo
