#include "geo/learn/model_file.hpp"

#include <zlib.h>

#include <bit>
#include <nlohmann/json.hpp>

#include "geo/core/error.hpp"
#include "geo/core/limits.hpp"
#include "geo/learn/methods.hpp"
#include "geo/learn/names.hpp"

namespace geo {
namespace {

static_assert(std::endian::native == std::endian::little, "model files are little-endian");

using nlohmann::json;

constexpr std::uint32_t format_version = 2;

/// What is wrong with a file whose checksum is right.
using Malformed = Failure<struct MalformedModel>;

std::uint32_t checksum(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

template <class T>
void append(std::string& bytes, const T* values, std::size_t count) {
  bytes.append(reinterpret_cast<const char*>(values), count * sizeof(T));
}
void append(std::string& bytes, std::uint32_t word) { append(bytes, &word, 1); }

std::string_view take(std::string_view& bytes, std::size_t count) {
  if (count > bytes.size()) throw Malformed("it is shorter than its header says");
  return std::exchange(bytes, bytes.substr(count)).substr(0, count);
}

std::uint32_t take_word(std::string_view& bytes) {
  std::uint32_t word = 0;
  take(bytes, sizeof word).copy(reinterpret_cast<char*>(&word), sizeof word);
  return word;
}

int whole_value(const json& value, const char* key, std::int64_t low, std::int64_t high) {
  if (!value.is_number_integer() || value.get<double>() < static_cast<double>(low) ||
      value.get<double>() > static_cast<double>(high)) {
    throw Malformed("'{}' is not a whole number from {} to {}", key, low, high);
  }
  return value.get<int>();
}

int whole(const json& object, const char* key, std::int64_t low, std::int64_t high) {
  return whole_value(object.at(key), key, low, high);
}

ClassId class_id(const json& object) {
  return whole(object, "id", -std::numeric_limits<ClassId>::max(), std::numeric_limits<ClassId>::max());
}

float feature_value(double value, const char* key) {
  if (!(std::abs(value) <= math::largest_feature)) throw Malformed("'{}' is out of range", key);
  return static_cast<float>(value);
}

const json& list(const json& object, const char* key, std::size_t least, std::size_t most) {
  const json& value = object.at(key);
  if (!value.is_array() || value.size() < least || value.size() > most)
    throw Malformed("'{}' is not a list of {} to {}", key, least, most);
  return value;
}

template <class Enum>
Enum choice(const json& object, const char* key) {
  if (const auto value = enum_from<Enum>(object.at(key).get<std::string>())) return *value;
  throw Malformed("'{}' has an unknown value", key);
}

json header_of(const Model& model) {
  json header = {{"method", model.recipe.method},
                 {"denoise", model.recipe.spatial.denoise},
                 {"context", model.recipe.spatial.context},
                 {"priors", enum_name(model.recipe.priors)},
                 {"trees", model.recipe.trees},
                 {"seed", model.recipe.seed},
                 {"axes", model.scaling.axes},
                 {"parameters", model.parameters.size()},
                 {"class_sizes", model.class_sizes},
                 {"out_of_bag", model.out_of_bag ? json(*model.out_of_bag) : json()},
                 {"importances", model.importances},
                 {"k", model.recipe.k},
                 {"metric", enum_name(model.recipe.metric)},
                 {"scale", enum_name(model.recipe.scale)},
                 {"weights", enum_name(model.recipe.weights)},
                 {"scene_bands", model.scene_bands},
                 {"samples", model.samples.rows},
                 {"witnesses", json::array()}};
  for (const ModelBand& band : model.bands) {
    header["bands"].push_back({{"name", band.name},
                               {"position", band.position},
                               {"scale", band.scale},
                               {"offset", band.offset},
                               {"low", band.low},
                               {"high", band.high}});
  }
  for (const math::FeatureRule& rule : model.scaling.rules) {
    header["features"].push_back({{"band", rule.band}, {"centre", rule.centre}, {"factor", rule.factor}});
  }
  for (const LandClass& land_class : model.legend) {
    header["classes"].push_back({{"id", land_class.id},
                                 {"name", land_class.name},
                                 {"color", to_hex(land_class.shade())},
                                 {"id_from_name", land_class.id_is_made_up}});
  }
  for (const TrainingPoint& training_point : model.training_points) {
    header["witnesses"].push_back(
        {{"x", training_point.position.x}, {"y", training_point.position.y}, {"id", training_point.id}});
  }
  return header;
}

/// Version 1 had only knn, on the bands as they are.
void upgrade_from_version_1(json& header) {
  header.update({{"denoise", 0},
                 {"context", json::array()},
                 {"priors", "equal"},
                 {"trees", 100},
                 {"seed", 0},
                 {"axes", json::array()},
                 {"parameters", 0},
                 {"class_sizes", json::array()},
                 {"out_of_bag", nullptr},
                 {"importances", json::array()}});
}

Recipe read_recipe(const json& header) {
  const auto window = [](const json& value, const char* key) {
    const int size = whole_value(value, key, 3, limits::filter_window);
    if (size % 2 == 0) throw Malformed("'{}' is even", key);
    return size;
  };
  if (!header.at("seed").is_number_integer()) throw Malformed("'seed' is not a whole number");
  Recipe recipe{whole(header, "k", 1, limits::neighbours),
                choice<math::Metric>(header, "metric"),
                choice<ScaleKind>(header, "scale"),
                choice<math::Weights>(header, "weights"),
                header.at("method"),
                {header.at("denoise") == 0 ? 0 : window(header.at("denoise"), "denoise")},
                choice<Priors>(header, "priors"),
                whole(header, "trees", 1, limits::trees),
                header.at("seed")};
  if (!find_method(recipe.method)) throw Malformed("its method is unknown; is it from a newer landsift?");
  for (const json& size : list(header, "context", 0, limits::context_windows))
    recipe.spatial.context.push_back(window(size, "context"));
  return recipe;
}

Scaling read_scaling(const json& header, std::size_t inputs) {
  Scaling scaling;
  for (const json& rule : list(header, "features", 1, inputs)) {
    scaling.rules.push_back({.band = whole(rule, "band", 0, static_cast<int>(inputs) - 1),
                             .centre = feature_value(rule.at("centre"), "centre"),
                             .factor = feature_value(rule.at("factor"), "factor")});
  }
  const std::size_t rules = scaling.rules.size();
  for (const json& weight : list(header, "axes", 0, rules * rules))
    scaling.axes.push_back(feature_value(weight, "axes"));
  if (scaling.axes.size() % rules != 0) throw Malformed("an axis is incomplete");
  return scaling;
}

Model read_header(const json& header) {
  Model model{.recipe = read_recipe(header), .scene_bands = whole(header, "scene_bands", 1, limits::bands)};
  for (const json& band : list(header, "bands", 1, model.scene_bands)) {
    model.bands.push_back({band.at("name"), whole(band, "position", 0, model.scene_bands - 1), band.at("scale"),
                           band.at("offset"), band.at("low"), band.at("high")});
    if (!std::isnormal(model.bands.back().scale)) throw Malformed("a band's scale is 0");
  }
  model.scaling = read_scaling(header, model.inputs().size());
  for (const json& share : list(header, "importances", 0, model.scaling.features())) model.importances.push_back(share);
  if (!header.at("out_of_bag").is_null()) model.out_of_bag = header.at("out_of_bag").get<double>();
  for (const json& size : list(header, "class_sizes", 0, limits::classes))
    model.class_sizes.push_back(whole_value(size, "class_sizes", 0, limits::samples));
  for (const json& entry : list(header, "classes", 1, limits::classes)) {
    const ClassId id = class_id(entry);
    if (model.legend.index_of(id) != model.legend.size()) throw Malformed("its classes are out of order");
    model.legend.set(
        {id, entry.at("name"), parse_colour(entry.at("color").get<std::string>()), entry.at("id_from_name")});
  }
  for (const json& training_point : list(header, "witnesses", 0, 1024))
    model.training_points.push_back({{training_point.at("x"), training_point.at("y")}, class_id(training_point)});
  return model;
}

template <class Array>
void take_array(std::string_view& bytes, std::size_t count, Array& array) {
  const std::string_view own = take(bytes, count * sizeof array[0]);
  array.resize(count);
  own.copy(reinterpret_cast<char*>(array.data()), own.size());
}

bool parameters_are_sound(const Model& model) {
  return with_method(model.recipe, [&]<class M>(M) {
    if constexpr (CostMethod<M>) {
      return model.parameters.size() == M::terms(model.scaling.features()) * model.legend.size() &&
             std::ranges::all_of(model.parameters, [](float value) { return std::isfinite(value); });
    } else {
      return M::is_sound(model);
    }
  });
}

Model read_body(std::string_view bytes, std::uint32_t version) {
  const std::uint32_t header_size = take_word(bytes);
  const auto shallow = [](int depth, json::parse_event_t /*event*/, const json& /*value*/) {
    if (depth > 8) throw Malformed("its header is nested too deeply");
    return true;
  };
  json header = json::parse(take(bytes, header_size), shallow);
  if (version == 1) upgrade_from_version_1(header);
  Model model = read_header(header);
  const bool searches = method_of(model.recipe).searches;
  model.samples.rows = whole(header, "samples", searches ? model.recipe.k : 0, searches ? limits::samples : 0);
  model.samples.columns = model.scaling.features();
  take_array(bytes, model.samples.rows * model.samples.columns, model.samples.values);
  take_array(bytes, model.samples.rows, model.classes);
  const json& parameters = header.at("parameters");
  if (!parameters.is_number_integer() || parameters < 0 || parameters.get<std::size_t>() > bytes.size())
    throw Malformed("it is shorter than its header says");
  take_array(bytes, parameters, model.parameters);
  if (!bytes.empty()) throw Malformed("it is longer than its header says");

  if (searches) model.class_sizes.assign(model.legend.size(), 0);
  for (const std::uint16_t index : model.classes) {
    if (index >= model.legend.size()) throw Malformed("a sample has no class");
    ++model.class_sizes[index];
  }
  if (!std::ranges::all_of(model.samples.values, [](float value) { return std::abs(value) <= math::largest_feature; }))
    throw Malformed("a sample is out of range");
  if (model.class_sizes.size() != model.legend.size() || !parameters_are_sound(model))
    throw Malformed("its parameters do not fit its method");
  return model;
}

}  // namespace

std::string encode_model(const Model& model) {
  const std::string header = header_of(model).dump(-1, ' ', false, json::error_handler_t::replace);
  std::string bytes(model_magic);
  append(bytes, format_version);
  append(bytes, header.size());
  bytes += header;
  append(bytes, model.samples.values.data(), model.samples.values.size());
  append(bytes, model.classes.data(), model.classes.size());
  append(bytes, model.parameters.data(), model.parameters.size());
  append(bytes, checksum(bytes));
  return bytes;
}

std::uint32_t model_checksum(std::string_view bytes) {
  return checksum(bytes.substr(0, bytes.size() - sizeof(std::uint32_t)));
}

Model decode_model(std::string_view bytes, const std::string& name) {
  if (!bytes.starts_with(model_magic)) throw InputError("{} is not a landsift model, or is damaged", name);
  try {
    std::string_view covered = take(bytes, bytes.size() - sizeof(std::uint32_t));
    if (take_word(bytes) != checksum(covered)) throw Malformed("its checksum is wrong");
    take(covered, model_magic.size());
    const std::uint32_t version = take_word(covered);
    if (version < 1 || version > format_version) {
      throw InputError("{} has model format {}, and this landsift reads up to {}; use a newer one", name, version,
                       format_version);
    }
    return read_body(covered, version);
  } catch (const Malformed& error) {
    throw InputError("{} is truncated or damaged: {}", name, error.what());
  } catch (const json::exception&) {
    throw InputError("{} is damaged: its header cannot be read", name);
  }
}

}  // namespace geo
