#include "geo/io/vector/class_field.hpp"

#include <cmath>
#include <map>
#include <utility>

#include "geo/core/limits.hpp"
#include "geo/core/text.hpp"
#include "geo/io/table.hpp"
#include "geo/io/vector/companions.hpp"

namespace geo::io {
namespace {

/// With fewer features, a class for each is no sign of a mistake.
constexpr std::size_t enough_to_suspect = 16;
constexpr const char* quantity_hint = "a quantity is mapped with landsift estimate";

/// The id that a value is, if it is no name. Text such as "1.1" is a name, as in CORINE's numbering.
std::optional<ClassId> id_in(const std::string& value, const Field& field, const std::string& file) {
  const std::size_t mark = value.find_first_of(".,");
  const bool whole = mark == std::string::npos || value.find_first_not_of('0', mark + 1) == std::string::npos;
  const bool digits = value.find_first_not_of("+-0123456789") >= mark;
  const auto number = field.is_real     ? parse_number(value)
                      : whole && digits ? parse_number(value.substr(0, mark))
                                        : std::nullopt;
  if (!number) return std::nullopt;
  if (!field.is_real && mark != std::string::npos && value.size() == mark + 4) {
    throw InputError("the class '{}' in {} could be {} or a thousand times that; write it in digits alone", value, file,
                     *number);
  }
  if (const auto id = to_class_id(*number)) return id;
  throw InputError("the field '{}' of {} holds {:.12g}, but class ids are whole numbers of 32 bits; {}", field.name,
                   file, *number, quantity_hint);
}

void warn_if_no_classes(const FeatureTable& table, const Field& field, const Legend& classes, std::size_t features,
                        Warnings& warnings) {
  const auto is_decimal = [](const LandClass& land_class) {
    return land_class.id_is_made_up && parse_cell_number(land_class.name);
  };
  if (const std::size_t decimals = std::ranges::count_if(classes, is_decimal); 2 * decimals >= enough_to_suspect) {
    warnings.add("the field '{}' of {} has {} different decimals, and each is taken as a class; {}", field.name,
                 table.name, decimals, quantity_hint);
  } else if (features >= enough_to_suspect && classes.size() * 10 >= features * 9) {
    warnings.add("the field '{}' of {} has {} classes in {} features; is it a field of unique ids?", field.name,
                 table.name, classes.size(), features);
  }
}

void apply(const Reclassing& reclassing, FeatureClasses& classes) {
  classes.legend = {};
  for (std::optional<ClassId>& id : classes.ids) {
    if (id) id = reclassing(*id);
    if (id && !classes.legend.find(*id)) classes.legend.set(reclassing.to.get(*id));
  }
}

}  // namespace

std::size_t choose_field(const FeatureTable& table, const LabelSpec& spec) {
  std::vector<std::string> names;
  std::vector<std::size_t> own;
  for (const Field& field : table.fields) {
    if (!field.is_automatic || table.fields.size() == 1) own.push_back(names.size());
    names.push_back(field.name);
  }
  if (names.empty()) throw InputError("{} has no field that could hold the classes", table.name);
  if (!spec.field.empty()) {
    if (const auto found = table.find_field(spec.field)) return *found;
    throw UsageError("{} has no field '{}'; its fields are: {}", table.name, spec.field, join(names));
  }
  if (const auto found = table.find_field("reference"); found && spec.as_reference) return *found;
  if (own.size() == 1) return own[0];
  if (const auto found = table.find_field("classvalue")) return *found;  // of ArcGIS's training samples
  throw UsageError("say with {} which field of {} holds the classes: {}", option("field"), table.name, join(names));
}

FeatureClasses read_classes(const FeatureTable& table, const LabelSpec& spec, Warnings& warnings) {
  const std::size_t index = choose_field(table, spec);
  const Field& field = table.fields[index];
  FeatureClasses classes{.ids = std::vector<std::optional<ClassId>>(table.features.size())};
  std::map<std::string, std::vector<std::size_t>> named;  // by folded name
  std::size_t with_class = 0;
  for (std::size_t i = 0; i < table.features.size(); ++i) {
    const std::string& value = table.features[i].values[index];
    if (value.empty()) continue;
    if (is_missing(value) && !spec.no_nodata && !spec.legend.find_name(value)) {
      classes.missing = value;
      continue;
    }
    if (!is_utf8(value))
      throw InputError("the field '{}' of {} is not UTF-8; name its encoding with {} or in a .cpg file", field.name,
                       table.name, option("encoding"));
    ++with_class;
    if (const auto id = id_in(value, field, table.name); !id) {
      named[casefold(value)].push_back(i);
    } else if (spec.nodata != *id) {
      classes.ids[i] = id;
      if (!classes.legend.find(*id)) classes.legend.set({*id});
    }
    if (classes.legend.size() + named.size() > limits::classes) {
      throw InputError(
          "the field '{}' of {} has more than the limit of {} classes; is it a field of unique ids? If not, {}",
          field.name, table.name, with_commas(limits::classes), quantity_hint);
    }
  }
  if (with_class == 0)
    throw InputError("the field '{}' of {} is empty; fill in each feature's class", field.name, table.name);

  ClassId next = 1;
  for (const auto& [key, features] : named) {
    const LandClass* known = spec.legend.find_name(key);
    while (!known && (classes.legend.find(next) || spec.legend.find(next))) ++next;
    const LandClass land_class = known ? *known : LandClass{next, table.features[features[0]].values[index], {}, true};
    classes.legend.set(land_class);
    for (const std::size_t feature : features) classes.ids[feature] = land_class.id;
  }
  warn_if_no_classes(table, field, classes.legend, with_class, warnings);
  use_companions(table, index, classes, warnings);
  classes.legend = restyle(classes.legend, spec.legend);
  if (spec.reclass) apply(resolve(*spec.reclass, {table.name, classes.legend, spec.legend}, warnings), classes);
  return classes;
}

void keep_wanted_classes(const FeatureTable& table, FeatureClasses& classes) {
  const Legend all = std::exchange(classes.legend, {});
  for (std::size_t i = 0; i < table.features.size(); ++i) {
    const std::optional<ClassId> id = classes.ids[i];
    if (id && table.features[i].is_wanted && !classes.legend.find(*id)) classes.legend.set(all.get(*id));
  }
}

std::vector<std::string> read_group_names(const FeatureTable& table, const LabelSpec& spec) {
  if (spec.group_field.empty()) return {};
  const std::size_t field = choose_field(table, {.field = spec.group_field});
  std::vector<std::string> names;
  names.reserve(table.features.size());
  for (const Feature& feature : table.features)
    names.push_back(is_missing(feature.values[field]) ? "" : feature.values[field]);
  return names;
}

}  // namespace geo::io
