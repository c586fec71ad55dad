#include "geo/io/raster/unlabelled.hpp"

#include <cmath>
#include <set>

#include "geo/core/error.hpp"

namespace geo::io {
namespace {

/// ENVI and ERDAS name the value 0 of every classification so.
bool means_unlabelled(const std::string& name) {
  static const std::set<std::string> names{"unclassified", "unlabelled", "unlabeled", "undefined",
                                           "nodata",       "no data",    "no_data",   "none"};
  return names.contains(casefold(name));
}

bool is_usual_fill(ClassId value, PixelType type) {
  constexpr ClassId top_of_byte = 255;
  if (value == -1 || value == -9999) return true;
  if (type == PixelType::uint8) return value == top_of_byte;
  return value != 0 && (value == lowest_of(type) || value == largest_of(type));
}

class ValueRules {
 public:
  ValueRules(const Labels& raster, const LabelSpec& spec) : raster_(raster), spec_(spec) {}

  bool is_named_unlabelled(ClassId value) const { return means_unlabelled(raster_.legend().get(value).name); }

  /// Whether a legend, a reclass table or the assessed map says that it is a class.
  bool is_known_class(ClassId value) const {
    if (is_named_unlabelled(value)) return false;
    if (!raster_.legend().get(value).name.empty() || spec_.legend.find(value)) return true;
    const auto is_its_row = [&](const auto& row) { return parse_number(row.from) == value; };
    if (spec_.reclass && std::ranges::any_of(spec_.reclass->rows, is_its_row)) return true;
    return spec_.map_has_class && spec_.map_has_class(value);
  }

 private:
  const Labels& raster_;
  const LabelSpec& spec_;
};

}  // namespace

Unlabelled find_unlabelled(const Labels& raster, const Census& census, bool has_nan, const LabelSpec& spec,
                           Warnings& warnings) {
  const std::string& name = raster.info().name;
  const ValueRules rules(raster, spec);
  const std::uint64_t zeros = census.of(0).pixels;
  const bool is_black_and_white = census.classes().size() == 2 && zeros > 0 && census.of(255).pixels > 0;
  if (is_black_and_white && spec.map_has_class && !rules.is_known_class(255))
    throw InputError("{} holds only 0 and 255, and the map has no class 255; give {} or {}", name,
                     option("label-nodata"), option("reclass"));

  Unlabelled unlabelled;
  for (const auto& [value, cover] : census.classes()) {
    if (is_black_and_white || !is_usual_fill(value, raster.info().bands[0].type)) continue;
    if (rules.is_known_class(value)) continue;
    unlabelled.values.push_back(value);
    warnings.add_reading("{} declares no nodata; {} is taken as unlabelled", name, value);
  }
  if (zeros == 0) return unlabelled;

  const bool is_left_to_background = !spec.background.empty() && !raster.legend().get(0).is_named();
  if (!rules.is_named_unlabelled(0) && !is_left_to_background) {
    const bool has_fill = has_nan || !unlabelled.values.empty();
    if (has_fill || census.classes().size() == 2 || rules.is_known_class(0)) {
      warnings.add_reading("{} declares no nodata; 0 is taken as a class, unless {} is given", name,
                           option("label-nodata", "0"));
      return unlabelled;
    }
    const double share = static_cast<double>(zeros) / static_cast<double>(census.pixels());
    if (share >= 0.01 && share < 0.5) {
      throw InputError(
          "{} declares no nodata, and is 0 in {:.0f}% of its pixels; give {} if those are unlabelled, or {} if 0 is a "
          "class",
          name, std::floor(100 * share), option("label-nodata", "0"), option("label-nodata", "none"));
    }
  }
  unlabelled.values.push_back(0);
  unlabelled.zeros = zeros;
  return unlabelled;
}

}  // namespace geo::io
