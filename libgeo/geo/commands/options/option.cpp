#include "geo/commands/options/option.hpp"

#include <algorithm>

#include "geo/core/error.hpp"

namespace geo::commands {
namespace {

Words items_of(const Option& option, const Words& words) {
  if (option.arity != Arity::list) return words;
  const bool may_have_spaces = option.kind == Kind::band || option.kind == Kind::field || option.by_class;
  return split(join(words, ","), may_have_spaces ? ",;" : ",; ");
}

std::string expectation(const Option& option) {
  std::vector<std::string> forms = option.choices;
  if (option.kind != Kind::choice) {
    const auto bound = [](double value) {
      return value == std::floor(value) ? with_commas(value) : fmt::format("{}", value);
    };
    std::string form = option.is_odd ? "an odd number" : option.kind == Kind::integer ? "a whole number" : "a number";
    if (std::isfinite(option.minimum)) form += " from " + bound(option.minimum);
    if (std::isfinite(option.maximum)) form += " to " + bound(option.maximum);
    forms.insert(forms.begin(), form);
  }
  const std::string last = forms.back();
  forms.pop_back();
  return forms.empty() ? last : join(forms) + " or " + last;
}

bool takes_number(const Option& option, double number) {
  if (option.kind == Kind::number && std::isinf(option.minimum)) return true;
  const bool is_in_range = number >= option.minimum && number <= option.maximum;
  if (!is_in_range) return false;
  if (option.kind == Kind::integer && number != std::floor(number)) return false;
  return !option.is_odd || std::fmod(number, 2) == 1;
}

/// The value in its standard spelling.
std::string checked(const Option& option, const std::string& word) {
  if (word.empty()) throw UsageError("{} needs a value", option.spelling());
  if (std::ranges::count(option.choices, casefold(word)) > 0) return casefold(word);
  if (Words parts = split(word, "+"); option.joins && parts.size() > 1) {
    for (std::string& part : parts) part = checked(option, part);
    return join(parts, "+");
  }
  if (const std::size_t equals = word.rfind('='); option.by_class && equals != std::string::npos)
    return word.substr(0, equals + 1) + checked(option, trim(word.substr(equals + 1)));
  if (option.kind == Kind::integer || option.kind == Kind::number) {
    const std::optional<double> number = parse_number(word);
    if (number && takes_number(option, *number)) return word;
  } else if (option.kind != Kind::choice) {
    return word;
  }
  throw UsageError("{} takes {}, not '{}'", option.spelling(), expectation(option), word);
}

}  // namespace

Option& Option::is(Kind new_kind) {
  kind = new_kind;
  switch (kind) {
    case Kind::flag:
    case Kind::choice: return value("");
    case Kind::integer: return value("N");
    case Kind::number: return value("V");
    case Kind::text:
    case Kind::field:
    case Kind::layer: return value("NAME");
    case Kind::band: return value("BAND");
    case Kind::crs: return value("CRS");
    case Kind::raster: return value("FILE").read_as(InputRole::raster);
    case Kind::raster_or_vector: return value("FILE").read_as(InputRole::overlay);
    case Kind::file: return value("FILE").read_as(InputRole::plain);
    default: return value("FILE");
  }
}

Option& Option::needs(const Words& one_of, const std::string& complaint) {
  rules.push_back({one_of, true, complaint.empty() ? "needs " + option(one_of[0]) : complaint});
  return *this;
}

Option& Option::excludes(const std::string& other, const std::string& complaint) {
  rules.push_back({{other}, false, complaint});
  return *this;
}

Option& Option::also(std::function<void(const Words&)> binder) {
  binders.push_back(std::move(binder));
  return *this;
}

void Option::set(const Words& words) { set_items(items_of(*this, words)); }

void Option::set_items(Words items) {
  if (kind != Kind::flag && items.empty()) throw UsageError("{} needs a value", spelling());
  if (arity == Arity::fixed && items.size() != word_count()) throw UsageError("{} takes {}", spelling(), value_name);
  for (std::string& item : items) item = checked(*this, item);
  given = kind == Kind::flag ? Words{"yes"} : std::move(items);
  is_given = true;
}

Words Option::values() const {
  if (is_given) return given;
  return fallback.empty() ? Words() : items_of(*this, {fallback});
}

std::string Option::spelling() const {
  const bool is_at_shell = option(name) == flag_of(name);
  if (!is_positional || !is_at_shell) return option(name);
  return value_name.empty() ? "the " + name : value_name;
}

std::string Option::shown_value() const {
  const std::string shown = value_name.empty() ? join(choices, "|") : value_name;
  if (arity == Arity::list) return shown + ",...";
  return arity == Arity::many ? shown + "..." : shown;
}

std::string Option::signature() const {
  if (is_positional) return shown_value();
  const std::string short_form = letter && name.size() > 1 ? fmt::format("-{}, ", letter) : "";
  return trim(short_form + flag_of(name) + ' ' + shown_value());
}

unsigned Option::word_count() const { return arity == Arity::fixed ? std::ranges::count(value_name, ' ') + 1 : 1; }

}  // namespace geo::commands
