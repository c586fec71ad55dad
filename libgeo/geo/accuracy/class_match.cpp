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

std::map<ClassId, LandClass> match_classes(const Legend& reference, const Legend& map, Warnings& warnings) {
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
    throw InputError(
        "the reference names its classes, such as '{}', but the map has none of those names; give them with --legend",
        reference[0].name);
  }
  if (!renumbered.empty())
    warnings.add("the map and the reference number these classes differently, so they are matched by name: {:.300}",
                 join(renumbered));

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
  if (!unknown.empty()) warnings.add("the map has no class of these names in the reference: {:.300}", join(unknown));
  if (!doubtful.empty())
    warnings.add("classes are matched by id alone; check that the reference means the same as the map: {:.400}",
                 join(doubtful));
  return matches;
}

}  // namespace geo
