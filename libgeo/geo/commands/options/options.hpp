#pragma once

#include <deque>
#include <optional>

#include "geo/commands/options/option.hpp"
#include "geo/jobs/job.hpp"

namespace geo::commands {

using namespace jobs;

/// The options of one call of a command. Each is bound to the variable that gets its value.
class Options {
 public:
  /// The options that are added from now on are in this group.
  void begin_group(const std::string& name) { group_ = name; }

  /// The type of `target` says what the option takes: a flag, a text, a number, or a list of texts or numbers. A word
  /// in place of a number leaves an optional empty, and a plain number 0.
  template <class Target>
  Option& add(const std::string& name, Target& target, const std::string& help);

  /// One without a variable. It is read by name, or is given a binder.
  Option& add(const std::string& name, Kind kind, const std::string& help);

  /// Exactly one of them must be given.
  void need_one_of(const Words& names, const std::string& complaint) { alternatives_.emplace_back(names, complaint); }

  /// Null if there is none.
  Option* find(const std::string& name);
  /// A `UsageError` if there is none.
  Option& operator[](const std::string& name);
  std::vector<Option*> in_groups(const Words& groups);
  std::deque<Option>& all() { return all_; }
  const std::deque<Option>& all() const { return all_; }

  /// The `suggestion` among its names.
  std::string suggest(const std::string& misspelt) const;

  /// False if there is none of that name.
  bool is_given(const std::string& name) const;

  /// Checks the rules, and then hands each value to its variable.
  void bind();

  /// Those that say how any job runs.
  JobOptions job;
  EngineOptions engine;

 private:
  std::deque<Option> all_;  // which keeps them in their places
  std::vector<std::pair<Words, std::string>> alternatives_;
  std::string group_;
};

/// "; is NAME meant?" if one of `names` is close to `word`, or starts with it; else empty. `spell` shows that name.
std::string suggestion(const std::string& word, const Words& names,
                       const std::function<std::string(const std::string&)>& spell);

namespace binding {

template <class Number>
void assign(Number& target, const Words& words) {
  target = static_cast<Number>(parse_number(words[0]).value_or(0));
}

inline void assign(bool& target, const Words& /*words*/) { target = true; }
inline void assign(std::string& target, const Words& words) { target = words[0]; }
inline void assign(Words& target, const Words& words) { target = words; }

template <class Number>
void assign(std::optional<Number>& target, const Words& words) {
  const std::optional<double> number = parse_number(words[0]);
  target = number ? std::optional(static_cast<Number>(*number)) : std::nullopt;
}

template <class Number>
void assign(std::vector<Number>& target, const Words& words) {
  target.clear();
  for (const std::string& word : words) {
    if (const std::optional<double> number = parse_number(word)) target.push_back(static_cast<Number>(*number));
  }
}

template <class Target>
constexpr Kind kind_of() {
  if constexpr (std::is_same_v<Target, bool>) {
    return Kind::flag;
  } else if constexpr (std::is_same_v<Target, std::string>) {
    return Kind::text;
  } else if constexpr (std::is_arithmetic_v<Target>) {
    return std::is_integral_v<Target> ? Kind::integer : Kind::number;
  } else {
    return kind_of<typename Target::value_type>();
  }
}

template <class Target>
inline constexpr Arity arity_of = Arity::one;
template <class Item>
inline constexpr Arity arity_of<std::vector<Item>> = Arity::list;

}  // namespace binding

template <class Target>
Option& Options::add(const std::string& name, Target& target, const std::string& help) {
  Option& added = add(name, binding::kind_of<Target>(), help).takes(binding::arity_of<Target>);
  return added.also([&target](const Words& words) { binding::assign(target, words); });
}

}  // namespace geo::commands
