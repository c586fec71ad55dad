#include "geo/catalogue/instruments.hpp"

#include <regex>
#include <vector>

#include "geo/core/text.hpp"

namespace geo {

std::string instrument_named_in(const std::string& name) {
  const auto word = [](const std::string& pattern) { return std::regex("(^|[^a-z0-9])" + pattern + "[^a-z]"); };
  static const std::vector<std::pair<std::regex, std::string>> instruments{{word("lm0?[1-5]"), "Landsat MSS"},
                                                                           {word("lt0?[45]"), "Landsat TM"},
                                                                           {word("le0?7"), "Landsat ETM+"},
                                                                           {word("l[co]0?[89]"), "Landsat OLI"},
                                                                           {word("s2[a-d]"), "Sentinel-2"}};
  const std::string lower_case = casefold(name);
  for (const auto& [pattern, instrument] : instruments) {
    if (std::regex_search(lower_case, pattern)) return instrument;
  }
  return "";
}

}  // namespace geo
