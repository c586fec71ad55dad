#pragma once

#include <cmath>
#include <functional>
#include <string>
#include <vector>

namespace geo::commands {

using Words = std::vector<std::string>;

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

/// What a job does about the files that an option names. No output may replace any of them.
enum class InputRole {
  none,
  raster,   ///< it looks up the files behind them at once
  overlay,  ///< the same, and they are never taken for the band files of a folder
  plain,    ///< they are just these files, or are looked up when they are opened
};

/// What must hold of other options if one is given.
struct Rule {
  Words others;
  bool needs_one = false;  ///< of them; or else none of them may be given
  std::string complaint;   ///< follows the option's name
};

/// The one declaration of an option, from which come its parsing and checks, the help, `describe`, the reference page,
/// Python's parameters and QGIS's forms. The functions that return it are for its declaration.
struct Option {
  std::string name;
  std::string help;
  std::string group;
  Kind kind = Kind::text;
  Arity arity = Arity::one;
  char letter = 0;
  std::string value_name;
  std::string fallback;  ///< the default, as it would be typed
  Words choices;         ///< for a number, the words allowed in its place
  Words suggestions;     ///< the usual values of a text, for a form to list
  Words methods;         ///< that have it, if it is a method's own
  double minimum = -HUGE_VAL;
  double maximum = HUGE_VAL;
  InputRole role = InputRole::none;
  bool is_positional = false;
  bool is_required = false;
  bool is_essential = false;  ///< the short help shows it
  bool is_odd = false;
  bool default_varies = false;  ///< so giving the usual default is not the same as giving nothing
  bool joins = false;           ///< a value may be several choices joined by +
  bool by_class = false;        ///< an item of its list may be CLASS=VALUE
  std::vector<Rule> rules;
  std::vector<std::function<void(const Words&)>> binders;  ///< each is handed its value or its default, if it has one
  bool is_given = false;
  Words given;

  /// Also sets the name of its value and its role, as is usual for that kind.
  Option& is(Kind new_kind);
  Option& value(const std::string& shown_as) { return with(value_name, shown_as); }
  Option& by_default(const std::string& typed) { return with(fallback, typed); }
  Option& among(const Words& words) { return is(Kind::choice).with(choices, words); }
  Option& or_word(const std::string& word) { return with(choices, {word}); }
  Option& suggests(const Words& usual) { return with(suggestions, usual); }
  Option& with_varying_default(bool varies = true) { return with(default_varies, varies); }
  Option& range(double least, double most = HUGE_VAL) { return with(minimum, least).with(maximum, most); }
  Option& odd() { return with(is_odd, true); }
  Option& takes(Arity new_arity) { return with(arity, new_arity); }
  Option& read_as(InputRole new_role) { return with(role, new_role); }
  Option& positional(const std::string& shown_as) { return value(shown_as).with(is_positional, true).essential(); }
  Option& required() { return with(is_required, true).essential(); }
  Option& essential() { return with(is_essential, true); }
  /// For a command that means a shared option in another way. It drops the default.
  Option& explain(const std::string& text) { return with(help, text).by_default(""); }
  Option& needs(const Words& one_of, const std::string& complaint = {});
  Option& excludes(const std::string& other, const std::string& complaint);
  Option& also(std::function<void(const Words&)> binder);

  /// Gives it its value, as it was typed. A `UsageError` if that is not what it takes.
  void set(const Words& words);
  /// The same with the items of a list, which are not split any further.
  void set_items(Words items);

  /// What was given, or else its default.
  Words values() const;

  /// How messages refer to it.
  std::string spelling() const;
  /// "-o, --output FILE", as at a shell.
  std::string signature() const;
  /// "FILE", "N,..." or "SCENE...".
  std::string shown_value() const;

  unsigned word_count() const;
  bool takes_several() const { return arity != Arity::one; }
  bool is_output() const { return kind >= Kind::raster_output; }

 private:
  template <class Field>
  Option& with(Field& field, const std::type_identity_t<Field>& new_value) {
    field = new_value;
    return *this;
  }
};

}  // namespace geo::commands
