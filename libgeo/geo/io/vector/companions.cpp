#include "geo/io/vector/companions.hpp"

#include <map>
#include <numeric>
#include <set>

#include "geo/core/error.hpp"
#include "geo/io/table.hpp"

namespace geo::io {
namespace {

/// How often the features of each class have each value in some fields.
class ValueCounts {
 public:
  void add(ClassId id, const std::string& value) { ++counts_[id][value]; }

  struct Usual {
    std::map<ClassId, std::string> values;  ///< empty unless the fields go with the classes
    std::size_t others = 0;                 ///< the features that have another value than their class
    std::string example;                    ///< of those
  };

  /// The fields go with the classes if most of each class and three quarters of all agree, and no two classes do.
  Usual usual() const {
    Usual result;
    std::size_t all = 0;
    bool agree = true;
    std::set<std::string> taken;
    for (const auto& [id, spellings] : counts_) {
      std::map<std::string, std::pair<std::size_t, std::string>> by_value;  // its count and a spelling
      std::size_t of_class = 0;
      for (const auto& [spelling, count] : spellings) {
        if (!is_utf8(spelling)) return {};
        by_value.try_emplace(casefold(spelling), 0, spelling).first->second.first += count;
        of_class += count;
      }
      const auto& [key, commonest] =
          *std::ranges::max_element(by_value, {}, [](const auto& own) { return own.second.first; });
      for (const auto& [other_key, other] : by_value) {
        if (other_key != key)
          result.example = fmt::format("the class {} is both '{}' and '{}'", id, commonest.second, other.second);
      }
      result.values[id] = commonest.second;
      result.others += of_class - commonest.first;
      all += of_class;
      agree &= 2 * commonest.first > of_class && taken.insert(key).second;
    }
    if (!agree || 4 * result.others > all) result.values.clear();
    return result;
  }

 private:
  std::map<ClassId, std::map<std::string, std::size_t>> counts_;
};

struct Companion {
  ValueCounts all;
  std::map<std::string, ValueCounts> by_layer;

  Companion(const FeatureTable& table, const std::vector<std::size_t>& fields, const FeatureClasses& classes) {
    for (std::size_t i = 0; i < table.features.size(); ++i) {
      const Feature& feature = table.features[i];
      std::string value;
      for (const std::size_t field : fields) value += (value.empty() ? "" : ",") + feature.values[field];
      if (!classes.ids[i] || is_missing(value)) continue;
      all.add(*classes.ids[i], value);
      if (!feature.layer.empty()) by_layer[feature.layer].add(*classes.ids[i], value);
    }
  }
};

void check_layers_number_alike(const Companion& names, const std::string& field) {
  std::map<std::string, std::pair<ClassId, std::string>> first_uses;  // a name's id, and the layer that gave it
  for (const auto& [layer, counts] : names.by_layer) {
    for (const auto& [id, name] : counts.usual().values) {
      const auto& [first_id, first_layer] = first_uses.try_emplace(casefold(name), id, layer).first->second;
      if (first_id == id || parse_cell_number(name)) continue;
      throw InputError("'{}' is the class {} in {} and {} in {}; to pool them by name, give {}", name, first_id,
                       first_layer, id, layer, option("field", field));
    }
  }
}

/// The other fields, those first whose titles begin most like the class field's: C_name goes with C_ID, and MC_name
/// with MC_ID.
std::vector<std::size_t> by_kinship(const FeatureTable& table, std::size_t class_field) {
  const std::string own = casefold(table.fields[class_field].name);
  std::vector<std::size_t> fields(table.fields.size());
  std::iota(fields.begin(), fields.end(), 0);
  std::erase(fields, class_field);
  std::ranges::stable_sort(fields, std::greater(), [&](std::size_t field) {
    const std::string title = casefold(table.fields[field].name);
    return std::pair(std::ranges::mismatch(own, title).in1 - own.begin(), title.ends_with("name"));
  });
  return fields;
}

void take_colours(const Companion& colours, Legend& legend) {
  for (const auto& [id, value] : colours.all.usual().values) {
    LandClass land_class = legend.get(id);
    if (!land_class.colour) land_class.colour = parse_colour(value);
    legend.set(land_class);
  }
}

void take_names(const FeatureTable& table, std::size_t field, FeatureClasses& classes, Warnings& warnings) {
  if (std::ranges::none_of(classes.legend, &std::string::empty, &LandClass::name)) return;
  const std::string& title = table.fields[field].name;
  const Companion names(table, {field}, classes);
  check_layers_number_alike(names, title);
  const ValueCounts::Usual usual = names.all.usual();
  bool has_named = false;
  for (const auto& [id, value] : usual.values) {
    LandClass land_class = classes.legend.get(id);
    if (!land_class.name.empty() || parse_cell_number(value)) continue;
    land_class.name = value;
    classes.legend.set(land_class);
    has_named = true;
  }
  if (has_named && usual.others > 0) {
    warnings.add("in {} of {}, the field '{}' disagrees with the id, which counts: {}",
                 counted(usual.others, "feature"), table.name, title, usual.example);
  }
  if (usual.values.empty() && casefold(title).find("class") != std::string::npos) classes.lost_names = usual.example;
}

}  // namespace

void use_companions(const FeatureTable& table, std::size_t class_field, FeatureClasses& classes, Warnings& warnings) {
  for (const std::size_t field : by_kinship(table, class_field)) {
    const std::string title = casefold(table.fields[field].name);
    const auto has = [&](const char* word) { return title.find(word) != std::string::npos; };
    if (title.starts_with("map_")) continue;
    if (has("color") || has("colour")) {
      take_colours(Companion(table, {field}, classes), classes.legend);
    } else if (has("name") || has("label") || has("class") || has("c_info")) {
      take_names(table, field, classes, warnings);
    }
  }
  // ArcGIS has a field for each channel.
  const auto red = table.find_field("red");
  const auto green = table.find_field("green");
  const auto blue = table.find_field("blue");
  if (red && green && blue && table.find_field("classvalue"))
    take_colours(Companion(table, {*red, *green, *blue}, classes), classes.legend);
}

}  // namespace geo::io
