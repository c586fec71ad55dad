#include "geo/learn/model_file.hpp"

#include <zlib.h>

#include <bit>
#include <nlohmann/json.hpp>

#include "geo/core/error.hpp"
#include "geo/core/limits.hpp"
#include "geo/learn/names.hpp"

namespace geo {
namespace {

static_assert(std::endian::native == std::endian::little, "model files are little-endian");

using nlohmann::json;

constexpr std::uint32_t format_version = 1;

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

int whole(const json& object, const char* key, std::int64_t low, std::int64_t high) {
  const json& value = object.at(key);
  if (!value.is_number_integer() || value.get<double>() < static_cast<double>(low) ||
      value.get<double>() > static_cast<double>(high)) {
    throw Malformed("'{}' is not a whole number from {} to {}", key, low, high);
  }
  return value.get<int>();
}

ClassId class_id(const json& object) {
  return whole(object, "id", -std::numeric_limits<ClassId>::max(), std::numeric_limits<ClassId>::max());
}

float feature_value(const json& object, const char* key) {
  const double value = object.at(key);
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
  json header = {{"method", "knn"},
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
  for (const Witness& witness : model.witnesses) {
    header["witnesses"].push_back({{"x", witness.position.x}, {"y", witness.position.y}, {"id", witness.id}});
  }
  return header;
}

Model read_header(const json& header, int samples) {
  if (header.at("method") != "knn") throw Malformed("its method is unknown");
  Model model{
      .recipe = {whole(header, "k", 1, std::min(samples, limits::neighbours)), choice<math::Metric>(header, "metric"),
                 choice<ScaleKind>(header, "scale"), choice<math::Weights>(header, "weights")},
      .scene_bands = whole(header, "scene_bands", 1, limits::bands)};
  for (const json& band : list(header, "bands", 1, model.scene_bands)) {
    model.bands.push_back({band.at("name"), whole(band, "position", 0, model.scene_bands - 1), band.at("scale"),
                           band.at("offset"), band.at("low"), band.at("high")});
    if (!std::isnormal(model.bands.back().scale)) throw Malformed("a band's scale is 0");
  }
  for (const json& rule : list(header, "features", 1, model.bands.size())) {
    model.scaling.rules.push_back({.band = whole(rule, "band", 0, std::ssize(model.bands) - 1),
                                   .centre = feature_value(rule, "centre"),
                                   .factor = feature_value(rule, "factor")});
  }
  for (const json& entry : list(header, "classes", 1, limits::classes)) {
    const ClassId id = class_id(entry);
    if (model.legend.index_of(id) != model.legend.size()) throw Malformed("its classes are out of order");
    model.legend.set(
        {id, entry.at("name"), parse_colour(entry.at("color").get<std::string>()), entry.at("id_from_name")});
  }
  for (const json& witness : list(header, "witnesses", 0, 1024))
    model.witnesses.push_back({{witness.at("x"), witness.at("y")}, class_id(witness)});
  return model;
}

Model read_body(std::string_view bytes) {
  const std::uint32_t header_size = take_word(bytes);
  const json header = json::parse(take(bytes, header_size));
  const int count = whole(header, "samples", 1, limits::samples);
  Model model = read_header(header, count);

  const std::string_view values = take(bytes, sizeof(float) * count * model.scaling.features());
  const std::string_view classes = take(bytes, sizeof(std::uint16_t) * count);
  if (!bytes.empty()) throw Malformed("it is longer than its header says");
  model.samples = Matrix(count, model.scaling.features());
  model.classes.resize(count);
  values.copy(reinterpret_cast<char*>(model.samples.values.data()), values.size());
  classes.copy(reinterpret_cast<char*>(model.classes.data()), classes.size());
  if (std::ranges::max(model.classes) >= model.legend.size()) throw Malformed("a sample has no class");
  if (!std::ranges::all_of(model.samples.values,
                           [](float value) { return std::abs(value) <= math::largest_feature; })) {
    throw Malformed("a sample is out of range");
  }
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
  append(bytes, checksum(bytes));
  return bytes;
}

Model decode_model(std::string_view bytes, const std::string& name) {
  if (!bytes.starts_with(model_magic)) throw InputError("{} is not a landsift model, or is damaged", name);
  try {
    std::string_view covered = take(bytes, bytes.size() - sizeof(std::uint32_t));
    if (take_word(bytes) != checksum(covered)) throw Malformed("its checksum is wrong");
    take(covered, model_magic.size());
    if (const std::uint32_t version = take_word(covered); version != format_version) {
      throw InputError("{} has model format {}, and this landsift reads up to {}; use a newer one", name, version,
                       format_version);
    }
    return read_body(covered);
  } catch (const Malformed& error) {
    throw InputError("{} is truncated or damaged: {}", name, error.what());
  } catch (const json::exception&) {
    throw InputError("{} is damaged: its header cannot be read", name);
  }
}

}  // namespace geo
