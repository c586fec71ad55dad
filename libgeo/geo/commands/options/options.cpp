#include "geo/commands/options/options.hpp"

namespace geo::commands {

Option& Options::add(const std::string& name, Kind kind, const std::string& help) {
  Option& added = all_.emplace_back(Option{.name = name, .help = help, .group = group_});
  if (name.size() == 1) added.letter = name[0];
  return added.is(kind);
}

Option* Options::find(const std::string& name) {
  const auto found = std::ranges::find(all_, name, &Option::name);
  return found == all_.end() ? nullptr : &*found;
}

Option& Options::operator[](const std::string& name) {
  if (Option* found = find(name)) return *found;
  throw UsageError("there is no option {}{}", option(name), suggest(name));
}

std::string Options::suggest(const std::string& misspelt) const {
  Words names;
  for (const Option& known : all_) {
    if (!known.is_positional) names.push_back(known.name);
  }
  return suggestion(misspelt, names, [](const std::string& name) { return option(name); });
}

std::vector<Option*> Options::in_groups(const Words& groups) {
  std::vector<Option*> members;
  for (Option& known : all_) {
    if (std::ranges::count(groups, known.group) > 0) members.push_back(&known);
  }
  return members;
}

bool Options::is_given(const std::string& name) const {
  return std::ranges::any_of(all_, [&](const Option& known) { return known.name == name && known.is_given; });
}

void Options::bind() {
  const auto count_given = [&](const Words& names) {
    return std::ranges::count_if(names, [&](const std::string& name) { return is_given(name); });
  };
  for (const auto& [names, complaint] : alternatives_) {
    if (count_given(names) != 1) throw UsageError("{}", complaint);
  }
  for (const Option& known : all_) {
    for (const Rule& rule : known.rules) {
      const bool holds = rule.needs_one == (count_given(rule.others) > 0);
      if (known.is_given && !holds) throw UsageError("{} {}", known.spelling(), rule.complaint);
    }
  }
  for (const Option& known : all_) {
    const Words values = known.values();
    if (values.empty()) continue;
    for (const auto& binder : known.binders) binder(values);
  }
}

std::string suggestion(const std::string& word, const Words& names,
                       const std::function<std::string(const std::string&)>& spell) {
  constexpr std::size_t short_word = 5;
  constexpr std::size_t longest_word = 40;
  std::string typed = casefold(word.substr(0, longest_word));
  std::ranges::replace(typed, '_', '-');
  const auto distance_to = [&](const std::string& name) {
    const bool is_cut_short = typed.size() > 2 && name.starts_with(typed);
    return std::min<std::size_t>(typos_between(typed, name), is_cut_short ? 1 : longest_word);
  };
  const std::string nearest = std::ranges::min(names, {}, distance_to);
  const std::size_t most_typos = typed.size() < 3 ? 0 : typed.size() <= short_word ? 1 : 2;
  return distance_to(nearest) <= most_typos ? fmt::format("; is {} meant?", spell(nearest)) : "";
}

}  // namespace geo::commands
