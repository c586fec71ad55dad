#include "geo/features/composite/statistic.hpp"

#include "geo/core/error.hpp"

namespace geo {

std::optional<Statistic> find_statistic(const std::string& name) {
  using enum math::Reduction::Kind;
  static const Statistic named[] = {
      {"median", {percentile, 50}}, {"min", {percentile, 0}}, {"max", {percentile, 100}}, {"mean", {mean}},
      {"stddev", {stddev}},         {"first", {first}},       {"last", {last}},           {"count", {count}}};
  const std::string word = casefold(name);
  if (const auto* found = std::ranges::find(named, word, &Statistic::name); found != std::end(named)) return *found;
  const double percent = word.starts_with('p') ? parse_number(word.substr(1)).value_or(-1) : -1;
  if (!(percent >= 0 && percent <= 100)) return std::nullopt;
  return Statistic{fmt::format("p{}", percent), {percentile, static_cast<float>(percent)}};
}

std::vector<Statistic> parse_statistics(const std::vector<std::string>& names) {
  std::vector<Statistic> all;
  for (const std::string& name : names.empty() ? std::vector<std::string>{"median"} : names) {
    const auto found = find_statistic(name);
    if (!found) {
      throw UsageError(
          "{} takes median, mean, min, max, stddev, first, last, count, or a percentile from p0 to p100, not '{}'",
          option("statistic"), name);
    }
    if (std::ranges::count(all, found->name, &Statistic::name) > 0)
      throw UsageError("{} lists {} twice", option("statistic"), name);
    all.push_back(*found);
  }
  return all;
}

}  // namespace geo
