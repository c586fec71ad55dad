// Each format's header, rewritten as that of the next. The arrays that follow it are the same in all.

#include "geo/catalogue/band_names.hpp"
#include "geo/catalogue/value_checks.hpp"
#include "geo/core/limits.hpp"
#include "geo/features/step_json.hpp"
#include "geo/learn/file/header_fields.hpp"

namespace geo {
namespace {

using namespace header_fields;

/// Format 1 had only knn, on the bands as they are.
void upgrade_from_version_1(json& header) {
  header.update({{"denoise", 0},
                 {"context", json::array()},
                 {"seed", 0},
                 {"axes", json::array()},
                 {"class_sizes", json::array()},
                 {"out_of_bag", nullptr},
                 {"importances", json::array()}});
}

/// Format 2 had the options of all methods as keys of the header, and arrays without names.
void upgrade_from_version_2(json& header) {
  const std::string method = header.at("method");
  json& options = header["options"] = {{"scale", header.at("scale")}};
  header["training_points"] = header.at("witnesses");
  const auto array = [](const char* name, const char* type, const json& shape) {
    return json{{"name", name}, {"type", type}, {"shape", shape}};
  };
  if (method == "knn") {
    options.update({{"k", std::to_string(whole(header, "k", 1, limits::neighbours))},
                    {"metric", header.at("metric")},
                    {"weights", header.at("weights")}});
    const std::size_t rules = list(header, "features", 1, ~std::size_t{0}).size();
    const std::size_t features = header.at("axes").empty() ? rules : header.at("axes").size() / rules;
    const json& samples = header.at("samples");
    header["arrays"] = {array("samples", "float32", {samples, features}),
                        array("classes", "uint16", json::array({samples}))};
  } else if (method == "random-forest") {
    options["trees"] = std::to_string(whole(header, "trees", 1, limits::trees));
    header["arrays"] = json::array({array("nodes", "uint32", json::array({header.at("parameters")}))});
  } else {
    if (method == "mahalanobis" || method == "max-likelihood") options["priors"] = header.at("priors");
    const std::size_t classes = list(header, "classes", 1, limits::classes).size();
    const std::size_t terms = whole(header, "parameters", 0, std::numeric_limits<int>::max()) / classes;
    header["arrays"] = json::array({array("parameters", "float32", {classes, terms})});
  }
}

/// Format 3 knew no products.
void upgrade_from_version_3(json& header) {
  header["product"] = "";
  for (json& band : header.at("bands"))
    band.update({{"common_name", as_common_name(band.at("name").get<std::string>())}, {"calibrated", false}});
}

/// Format 6 had the centres of some training pixels. Their size is unknown, so the marks serve on the same grid only.
void hash_training_points(json& header) {
  constexpr double farthest = 1e9;
  constexpr double largest_angle = 360;
  std::vector<TrainingPoint> points;
  double largest = 0;
  for (const json& point : list(header, "training_points", 0, most_training_points)) {
    const Point position = points.emplace_back(TrainingPoint{{point.at("x"), point.at("y")}, class_id(point)}).position;
    largest = std::max({largest, std::abs(position.x), std::abs(position.y)});
  }
  if (largest > farthest) points.clear();
  std::uint64_t samples = header.contains("samples") ? whole(header, "samples", 0, limits::samples) : 0;
  for (const json& size : header.at("class_sizes")) samples += whole_value(size, "class_sizes", 0, limits::samples);
  constexpr int labelled_per_sample = 32;  // the samples may have been drawn from many more
  constexpr double metres = 0.1;
  constexpr double degrees = 1e-6;
  const double cell = largest > largest_angle ? metres : degrees;
  header["training_marks"] = to_header(TrainingMarks::of(points, cell, labelled_per_sample * samples));
}

/// Format 6 had its files' absolute paths in the recipe, and kept to the place that it was trained at.
void upgrade_preparation_from_version_6(json& preparation) {
  json& recipe = preparation.at("recipe");
  json files = json::array();
  const auto keep = [&](const char* option, json& value) {
    const std::string path = value;
    if (path.empty()) return;
    value = std::filesystem::path(path).filename().string();
    const bool is_on_disk = std::filesystem::path(path).is_absolute() && !path.starts_with("/vsi");
    files.push_back(KeptFile{.option = option, .path = is_on_disk ? path : value.get<std::string>()});
  };
  keep("dem", recipe.at("dem"));
  for (json& extra : recipe.at("extras")) keep("extra", extra);
  keep("mask", preparation.at("mask").at("path"));
  recipe["grid"] = recipe["crop"] = "";
  if (recipe.at("resolution").get<std::string>().empty()) recipe["crs"] = "";  // else it gives that its unit
  preparation.update({{"pixel_metres", 0}, {"files", files}, {"mask_checksums", json::object()}});
}

void upgrade_from_version_6(json& header) {
  hash_training_points(header);
  header["provenance"] = {{"period", ""}, {"indices", json::array()}, {"acquisitions", json::array()}};
  json& preparation = header.at("preparation");
  if (preparation.is_null()) return;
  upgrade_preparation_from_version_6(preparation);
  for (const char* key : {"period", "indices"}) header["provenance"][key] = preparation["recipe"].at(key);
}

/// Format 7 took no offset for a band file of Sentinel-2 that was an extra raster without metadata.
void mark_offsets_of_extras_unknown(json& header) {
  const json& preparation = header.at("preparation");
  if (preparation.at("recipe").at("extras").empty()) return;
  json& bands = header.at("bands");
  const std::size_t first_extra =
      whole(preparation, "features", 0, limits::bands) + preparation.at("recipe").at("indices").size();
  for (std::size_t place = first_extra; place < bands.size(); ++place) {
    json& band = bands[place];
    const bool is_sensors_band = find_band_token(band.at("name").get<std::string>()).has_value();
    if (is_sensors_band && band.at("high") <= brightest_reflectance) band["unknown_offset"] = true;
  }
}

/// Format 7 had a band's period only in its name. It took no offset for Sentinel-2 without metadata, so a model that
/// has seen no dark pixel may have learnt values that have one.
void upgrade_from_version_7(json& header) {
  json& bands = header.at("bands");
  const bool is_sentinel2 = header.at("product").get<std::string>().starts_with("Sentinel-2");
  const bool is_in_reflectance = !header.at("preparation").is_null() &&
                                 !header["preparation"].at("recipe").at("period").get<std::string>().empty();
  const auto is_dark_colour = [&](const json& band) {
    const std::vector<std::string> words = split(band.at("name").get<std::string>(), " ");
    const bool is_colour =
        !band.at("common_name").get<std::string>().empty() ||
        std::ranges::any_of(words, [](const std::string& word) { return !as_common_name(word).empty(); });
    const bool is_level = words.empty() || (words.back() != "stddev" && words.back() != "count");
    const bool is_composited = is_in_reflectance && band.at("scale") == 1;
    return is_colour && is_level && is_too_dark_for_offset(band.at("low").get<double>() * (is_composited ? 10'000 : 1));
  };
  const bool may_have_offset = is_sentinel2 && std::none_of(bands.begin(), bands.end(), is_dark_colour);
  const auto upgrade = [&](json& band) {
    const PeriodInName parts = period_in_name(band.at("name").get<std::string>());
    const bool is_unknown = may_have_offset && band.at("calibrated") == true && band.at("offset") == 0;
    band.update({{"unknown_offset", is_unknown}, {"period", parts.period}, {"course", parts.course}});
  };
  std::for_each(bands.begin(), bands.end(), upgrade);
  if (header["preparation"].is_null()) return;
  for (json& band : header["preparation"].at("inputs")) upgrade(band);
  mark_offsets_of_extras_unknown(header);
}

/// The steps that the options of format 8 ask for. `reader` reads the scene.
StepRecord steps_of_recipe(const json& recipe, StepRecord reader, const std::vector<std::string>& acquisitions) {
  const auto settings_of = [&](const std::map<std::string, std::string>& option_of_key) {
    StepSettings settings;
    for (const auto& [key, option] : option_of_key) {
      const json no_text = "";
      const json value = recipe.value(key, no_text);
      if (value.empty() || value == no_text) continue;
      settings[option] = (value.is_array() ? value : json::array({value})).get<std::vector<std::string>>();
    }
    return settings;
  };
  StepRecord steps = std::move(reader);
  steps.settings = settings_of({{"crs", "crs"}, {"resolution", "resolution"}});
  if (const StepSettings indices = settings_of({{"indices", "index"}}); !indices.empty())
    steps = {"index", indices, {steps}};
  StepSettings periods = settings_of(
      {{"period", "period"}, {"from", "from"}, {"to", "to"}, {"statistics", "statistic"}, {"fill", "fill"}});
  if (periods.contains("period")) {
    periods["acquisitions"] = acquisitions;
    steps = {"composite", periods, {steps}};
  }
  StepRecord extended{"extend", {}, {steps}};
  StepSettings files = settings_of({{"extras", "extra"}, {"dem", "dem"}});
  for (const std::string& name : files["extra"]) extended.inputs.push_back({StepRecord::read, {{"extra", {name}}}});
  for (const std::string& name : files["dem"])
    extended.inputs.push_back({"terrain", {{"dem", {name}}}, {StepRecord()}});
  return extended.inputs.size() > 1 ? extended : steps;
}

/// Format 8 had the options that made its bands in place of steps. Its provenance also held those of a composite that
/// it was trained on.
void upgrade_from_version_8(json& header) {
  const json recipe = header.at("preparation").is_null() ? json::object() : header["preparation"].at("recipe");
  json of_file = header.at("provenance");
  std::vector<std::string> acquisitions;
  for (const json& count : of_file.at("acquisitions")) acquisitions.push_back(count.dump());
  if (!recipe.value("period", "").empty()) of_file["period"] = "";
  for (const json& index : recipe.value("indices", json::array()))
    std::erase(of_file.at("indices").get_ref<json::array_t&>(), index);

  StepRecord reader;
  if (const StepRecord earlier = steps_of_recipe(of_file, {}, acquisitions); earlier.kind != StepRecord::read)
    reader.inputs = {earlier};
  const Spatial spatial{whole(header, "denoise", 0, limits::filter_window), header.at("context")};
  header["steps"] = spatial.on_top_of(steps_of_recipe(recipe, reader, acquisitions));
}

}  // namespace

void upgrade_header(json& header, int version) {
  if (version <= 1) upgrade_from_version_1(header);
  if (version <= 2) upgrade_from_version_2(header);
  if (version <= 3) upgrade_from_version_3(header);
  if (version <= 4) header["preparation"] = nullptr;  // its bands were those of the scene's files
  if (version <= 5) header["quantities"] = json::array();
  if (version <= 6) upgrade_from_version_6(header);
  if (version <= 7) upgrade_from_version_7(header);
  if (version <= 8) upgrade_from_version_8(header);
}

}  // namespace geo
