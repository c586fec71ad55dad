#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

namespace landsift {

/// What a value is, which is also what a form would offer for it.
enum class Kind {
  flag,
  integer,
  number,
  text,
  choice,
  raster,
  raster_or_vector,
  file,
  field,
  layer,
  band,
  crs,
  raster_output,
  vector_output,
  file_output,
  folder_output
};

enum class Arity {
  one,
  list,      ///< separated by commas
  many,      ///< all the words up to the next option
  repeated,  ///< the option may be given again
  fixed,     ///< as many words as its value's name has
};

/// The one declaration of an option, from which come the parser, `--help`, `describe` and the reference page.
struct Option {
  std::string name;
  char letter = 0;
  Kind kind = Kind::flag;
  std::string value_name;
  std::string help;
  std::string fallback;              ///< the default, as it would be typed
  std::vector<std::string> choices;  ///< for a number, the words allowed in its place
  double minimum = -HUGE_VAL;
  double maximum = HUGE_VAL;
  Arity arity = Arity::one;
  bool positional = false;
  bool required = false;
  bool odd = false;
  bool joins = false;     ///< a value may be several choices joined by +
  bool by_class = false;  ///< an item of its list may be CLASS=VALUE

  /// How messages refer to it.
  std::string spelling() const {
    if (positional) return value_name.empty() ? "the " + name : value_name;
    return (name.size() == 1 ? "-" : "--") + name;
  }
  Option optional() const {
    Option copy = *this;
    copy.required = false;
    return copy;
  }
  /// The same option as another command means it, without the default.
  Option with_help(const std::string& text) const {
    Option copy = *this;
    copy.help = text;
    copy.fallback.clear();
    return copy;
  }
  unsigned words() const { return arity == Arity::fixed ? std::ranges::count(value_name, ' ') + 1 : 1; }
  bool takes_several() const { return arity != Arity::one; }
  bool is_input() const { return kind == Kind::raster || kind == Kind::raster_or_vector || kind == Kind::file; }
  bool is_output() const { return kind >= Kind::raster_output; }
};

using Options = std::vector<const Option*>;

inline Options addresses(const std::vector<Option>& records) {
  Options options;
  for (const Option& option : records) options.push_back(&option);
  return options;
}

inline Options operator+(Options first, const Options& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace landsift
