#include "arguments.hpp"

#include <algorithm>

#include "geo/core/error.hpp"
#include "geo/core/text.hpp"

namespace landsift {
namespace {

std::vector<std::string> items_of(const Option& option, const std::vector<std::string>& words) {
  if (option.arity != Arity::list) return words;
  return geo::split(geo::join(words, ","),
                    option.kind == Kind::band || option.kind == Kind::field || option.by_class ? ",;" : ",; ");
}

std::string expectation(const Option& option) {
  std::vector<std::string> forms = option.choices;
  if (option.kind != Kind::choice) {
    const auto bound = [](double value) {
      return value == std::floor(value) ? geo::with_commas(value) : fmt::format("{}", value);
    };
    std::string form = option.odd ? "an odd number" : option.kind == Kind::integer ? "a whole number" : "a number";
    if (std::isfinite(option.minimum)) form += " from " + bound(option.minimum);
    if (std::isfinite(option.maximum)) form += " to " + bound(option.maximum);
    forms.insert(forms.begin(), form);
  }
  const std::string last = forms.back();
  forms.pop_back();
  return forms.empty() ? last : geo::join(forms) + " or " + last;
}

/// The value in its standard spelling.
std::string checked(const Option& option, const std::string& word) {
  if (word.empty()) throw geo::UsageError("{} needs a value", option.spelling());
  if (std::ranges::count(option.choices, geo::casefold(word)) > 0) return geo::casefold(word);
  if (std::vector<std::string> parts = geo::split(word, "+"); option.joins && parts.size() > 1) {
    for (std::string& part : parts) part = checked(option, part);
    return geo::join(parts, "+");
  }
  if (const std::size_t equals = word.rfind('='); option.by_class && equals != std::string::npos)
    return word.substr(0, equals + 1) + checked(option, geo::trim(word.substr(equals + 1)));
  if (option.kind != Kind::choice && option.kind != Kind::integer && option.kind != Kind::number) return word;
  const auto number = option.kind == Kind::choice ? std::nullopt : geo::parse_number(word);
  const bool unbounded = option.kind == Kind::number && std::isinf(option.minimum);
  if (number && (unbounded || (*number >= option.minimum && *number <= option.maximum)) &&
      (option.kind == Kind::number || *number == std::floor(*number)) && (!option.odd || std::fmod(*number, 2) == 1)) {
    return word;
  }
  throw geo::UsageError("{} takes {}, not '{}'", option.spelling(), expectation(option), word);
}

}  // namespace

void Arguments::set(const Option& option, const std::vector<std::string>& words) {
  std::vector<std::string> items = items_of(option, words);
  if (option.kind != Kind::flag && items.empty()) throw geo::UsageError("{} needs a value", option.spelling());
  if (option.arity == Arity::fixed && items.size() != option.words())
    throw geo::UsageError("{} takes {}", option.spelling(), option.value_name);
  for (std::string& item : items) item = checked(option, item);
  values_[option.name] = items;
}

std::vector<std::string> Arguments::texts(const Option& option) const {
  if (given(option)) return values_.at(option.name);
  return option.fallback.empty() ? std::vector<std::string>{} : items_of(option, {option.fallback});
}

std::string Arguments::text(const Option& option) const {
  const std::vector<std::string> all = texts(option);
  return all.empty() ? "" : all[0];
}

std::vector<double> Arguments::numbers(const Option& option) const {
  std::vector<double> all;
  for (const std::string& word : texts(option)) {
    if (const auto number = geo::parse_number(word)) all.push_back(*number);
  }
  return all;
}

std::vector<int> Arguments::integers(const Option& option) const {
  const std::vector<double> all = numbers(option);
  return {all.begin(), all.end()};
}

void Arguments::refuse(const Options& options, const std::string& why) const {
  for (const Option* option : options) {
    if (given(*option)) throw geo::UsageError("{} {}", option->spelling(), why);
  }
}

}  // namespace landsift
