#include "geo/accuracy/class_match.hpp"

#include <algorithm>
#include <set>

#include "geo/core/text.hpp"

namespace geo {
namespace {

const LandClass* namesake(const LandClass& wanted, const Legend& map) {
  if (wanted.name.empty()) return nullptr;
  const LandClass* same_id = map.find(wanted.id);
  if (same_id && casefold(same_id->name) == casefold(wanted.name)) return same_id;
  if (const LandClass* named = map.find_name(wanted.name)) return named;
  const bool is_colour = wanted.colour && wanted.name == to_hex(*wanted.colour);
  return is_colour ? map.find_colour(*wanted.colour) : nullptr;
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
    throw InputError("{} names its classes, such as '{}', but {} has none of those names; give them with --legend",
                     roles.reference, reference[0].name, roles.map);
  }
  if (!renumbered.empty())
    warnings.add("{} and {} number these classes differently, so they are matched by name: {:.300}", roles.map,
                 roles.reference, join(renumbered));

  std::vector<std::string> doubtful;
  std::vector<std::string> unknown;
  ClassId next = 1;
  for (const LandClass& wanted : reference) {
    if (matches.contains(wanted.id)) continue;
    const LandClass counterpart = map.get(wanted.id);
    const bool other_name = !wanted.name.empty() && !counterpart.name.empty();
    if (wanted.id_is_made_up || taken.contains(wanted.id) ||
        (other_name && counterpart.id_is_made_up && !taken.empty())) {
      while (map.find(next) || reference.find(next)) ++next;
      matches[wanted.id] = {next++, wanted.label(), wanted.colour, true};
      unknown.push_back(wanted.label());
      continue;
    }
    matches[wanted.id] = overlay(wanted, counterpart);
    if (other_name || counterpart.id_is_made_up)
      doubtful.push_back(fmt::format("{} = {}", wanted.label(), counterpart.label()));
  }
  if (!unknown.empty())
    warnings.add("{} has no class of these names in {}: {:.300}", roles.map, roles.reference, join(unknown));
  if (!doubtful.empty())
    warnings.add("classes are matched by id alone; check that {} means the same as {}: {:.400}", roles.reference,
                 roles.map, join(doubtful));
  return matches;
}

}  // namespace geo
