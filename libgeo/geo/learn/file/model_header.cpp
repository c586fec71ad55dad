#include "geo/learn/file/model_header.hpp"

#include <cmath>

#include "geo/core/limits.hpp"
#include "geo/features/step_json.hpp"
#include "geo/learn/blend.hpp"
#include "geo/learn/file/header_fields.hpp"
#include "geo/learn/methods.hpp"

namespace geo {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ModelBand, name, position, scale, offset, low, high, common_name, calibrated,
                                   unknown_offset, period, course)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MaskSpec, path, values, bits, band, buffer)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Preparation, mask, inputs, features, scene_bands, pixel_metres, files,
                                   mask_checksums)

namespace {

using namespace header_fields;

float feature_value(double value, const char* key) {
  if (!(std::abs(value) <= math::largest_feature)) throw Malformed("'{}' is out of range", key);
  return static_cast<float>(value);
}

Recipe read_recipe(const json& header) try {
  if (!header.at("seed").is_number_integer()) throw Malformed("'seed' is not a whole number");
  const StepRecord steps = header.at("steps");
  Recipe recipe{header.at("method"), header.at("options"), spatial_of(steps), header.at("seed"),
                steps.kind == parcels_step};
  if (header.contains("majority")) {
    recipe.majority = whole(header, "majority", 0, limits::filter_window);
    check_window("majority", *recipe.majority);
  }
  return method_of(recipe).complete(recipe);
} catch (const UsageError& error) {
  throw Malformed("{}; is it from a newer landsift?", error.what());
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

/// The list `key` of `object`, which also says how many `scene_bands` they were among.
std::vector<ModelBand> read_bands(const json& object, const char* key) {
  const int scene_bands = whole(object, "scene_bands", 1, limits::bands);
  std::vector<ModelBand> bands;
  for (const json& band : list(object, key, 1, scene_bands)) {
    whole(band, "position", 0, scene_bands - 1);
    if (!std::isnormal(bands.emplace_back(band).scale)) throw Malformed("a band's scale is 0");
  }
  return bands;
}

Preparation read_preparation(const json& object) {
  whole(object, "features", 0, std::ssize(read_bands(object, "inputs")));
  whole(object.at("mask"), "buffer", 0, limits::mask_buffer);
  for (const json& bit : object.at("mask").at("bits")) whole_value(bit, "bits", 0, 31);
  return object;
}

TrainingMarks read_marks(const json& object) {
  TrainingMarks marks{object.at("cell"), whole(object, "bits", 1, TrainingMarks::most_bits)};
  if (!(marks.cell > 0)) throw Malformed("'cell' is not above 0");
  for (const json& mark : list(object, "marks", 0, most_training_points)) {
    if (!mark.at("hash").is_number_unsigned()) throw Malformed("'hash' is not a whole number");
    marks.marks.push_back({mark.at("hash"), class_id(mark)});
  }
  return marks;
}

}  // namespace

json header_of(const Model& model) {
  json header = {{"method", model.recipe.method},
                 {"options", model.recipe.options},

                 {"seed", model.recipe.seed},
                 {"axes", model.scaling.axes},
                 {"class_sizes", model.class_sizes},
                 {"out_of_bag", model.out_of_bag ? json(*model.out_of_bag) : json()},
                 {"importances", model.importances},
                 {"scene_bands", model.scene_bands},
                 {"product", model.product},
                 {"quantities", model.quantities},
                 {"classes", json::array()},
                 {"bands", model.bands},
                 {"preparation", model.preparation ? json(*model.preparation) : json()},
                 {"steps", model.steps},
                 {"training_marks", to_header(model.training_marks)}};
  if (model.recipe.majority > 0) header["majority"] = *model.recipe.majority;
  for (const math::FeatureRule& rule : model.scaling.rules) {
    header["features"].push_back({{"band", rule.band}, {"centre", rule.centre}, {"factor", rule.factor}});
  }
  for (const LandClass& land_class : model.legend) {
    header["classes"].push_back({{"id", land_class.id},
                                 {"name", land_class.name},
                                 {"color", to_hex(land_class.shade())},
                                 {"id_from_name", land_class.id_is_made_up}});
  }
  return header;
}

Model read_header(const json& header) {
  Model model{.recipe = read_recipe(header),
              .bands = read_bands(header, "bands"),
              .scene_bands = whole(header, "scene_bands", 1, limits::bands),
              .product = header.at("product")};
  if (!header.at("preparation").is_null()) model.preparation = read_preparation(header.at("preparation"));
  model.scaling = read_scaling(header, model.inputs().size());
  for (const json& share : list(header, "importances", 0, model.scaling.features())) model.importances.push_back(share);
  if (!header.at("out_of_bag").is_null()) model.out_of_bag = header.at("out_of_bag").get<double>();
  for (const json& size : list(header, "class_sizes", 0, limits::classes))
    model.class_sizes.push_back(whole_value(size, "class_sizes", 0, limits::samples));
  for (const json& name : list(header, "quantities", 0, limits::bands)) model.quantities.push_back(name);
  const bool estimates = !model.quantities.empty();
  if (estimates && model.recipe.majority) throw Malformed("quantities have no majority");
  if (estimates && (!method_of(model.recipe).about.quantities || is_blended(model.recipe)))
    throw Malformed("its method cannot estimate quantities; is it from a newer landsift?");
  for (const json& entry : list(header, "classes", estimates ? 0 : 1, estimates ? 0 : limits::classes)) {
    const ClassId id = class_id(entry);
    if (model.legend.index_of(id) != model.legend.size()) throw Malformed("its classes are out of order");
    model.legend.set(
        {id, entry.at("name"), parse_colour(entry.at("color").get<std::string>()), entry.at("id_from_name")});
  }
  model.steps = header.at("steps");
  model.training_marks = read_marks(header.at("training_marks"));
  return model;
}

}  // namespace geo
