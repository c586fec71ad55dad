#include "file_info.hpp"

#include <filesystem>
#include <set>

#include "geo/accuracy/stratified_sample.hpp"
#include "geo/core/text.hpp"
#include "geo/io/text_file.hpp"
#include "geo/io/vector/class_field.hpp"
#include "geo/learn/model_file.hpp"
#include "geo/report/text_table.hpp"
#include "geo/scene/band_names.hpp"
#include "inputs.hpp"
#include "model_summary.hpp"

namespace landsift {
namespace {

constexpr std::size_t most_listed_classes = 64;

Summary model_info(const std::string& path) {
  const geo::Model model = load_model(path);
  Summary summary{{{"file", path}, {"kind", "model"}}, fmt::format("{}: a model\n", path)};
  geo::TextRows rows{{"band", "position", "samples from", "to"}};
  for (const geo::ModelBand& band : model.bands) {
    summary.json["bands"].push_back(
        {{"name", band.name}, {"position", band.position + 1}, {"low", band.low}, {"high", band.high}});
    rows.push_back({geo::band_label(band.name, band.position),
                    fmt::format("{} of {}", band.position + 1, model.scene_bands), fmt::format("{:.6g}", band.low),
                    fmt::format("{:.6g}", band.high)});
  }
  summarise_model(summary, model, model.legend, nullptr, nullptr);
  summary.text += geo::align_columns(rows, 1);
  return summary;
}

/// Lists each class with its count of `unit`.
void add_classes(Json& json, std::string& text, const geo::Legend& legend,
                 const std::map<geo::ClassId, std::uint64_t>& counts, const std::string& unit) {
  geo::TextRows rows{{"id", "class", unit}};
  json["classes"] = Json::array();
  for (const auto& [id, count] : counts) {
    const geo::LandClass land_class = legend.get(id);
    json["classes"].push_back({{"id", id}, {"name", land_class.label()}, {unit, count}});
    rows.push_back({std::to_string(id), land_class.name, geo::with_commas(static_cast<double>(count))});
  }
  text += fmt::format("As labels it has {}\n", geo::counted(counts.size(), "class", "classes"));
  if (counts.size() <= most_listed_classes) text += geo::align_columns(rows, 2);
}

void add_layer(Summary& summary, Context& context, const geo::io::LabelSpec& spec) {
  const geo::io::FeatureTable table = geo::io::read_features(spec.file);
  Json layer = {{"name", spec.file.layer},
                {"features", table.features.size()},
                {"crs", geo::io::crs_name(table.crs)},
                {"fields", Json::array()}};
  geo::TextRows rows{{"field", "such as", "different values"}};
  for (std::size_t field = 0; field < table.fields.size(); ++field) {
    std::set<std::string> values;
    for (const geo::io::Feature& feature : table.features) values.insert(geo::casefold(feature.values[field]));
    values.erase("");
    layer["fields"].push_back({{"name", table.fields[field].name}, {"values", values.size()}});
    rows.push_back({table.fields[field].name, values.empty() ? "" : fmt::format("{:.30}", *values.begin()),
                    std::to_string(values.size())});
  }
  summary.text +=
      fmt::format("Layer {}: {}, covering {}\n{}", spec.file.layer, geo::counted(table.features.size(), "feature"),
                  geo::io::describe_extent(table.extent(), table.crs), geo::align_columns(rows, 2));
  if (!table.features.empty() && (!spec.field.empty() || table.fields.size() == 1)) {
    const geo::io::FeatureClasses classes = geo::io::read_classes(table, spec, context.warnings());
    std::map<geo::ClassId, std::uint64_t> counts;
    for (const auto& id : classes.ids) {
      if (id) ++counts[*id];
    }
    add_classes(layer, summary.text, classes.legend, counts, "features");
  } else {
    summary.text += "Give --field to see the classes.\n";
  }
  summary.json["layers"].push_back(layer);
}

Summary vector_info(Context& context, const std::string& path) {
  Summary summary{{{"file", path}, {"kind", "vector"}}, fmt::format("{}: a vector file\n", path)};
  geo::io::LabelSpec spec = label_spec(context, path);
  for (const std::string& layer : spec.file.layer.empty() ? geo::io::layer_names(path) : std::vector{spec.file.layer}) {
    spec.file.layer = layer;
    add_layer(summary, context, spec);
  }
  return summary;
}

void add_raster_classes(Summary& summary, Context& context, const std::string& path, const geo::RasterInfo& raster) {
  try {
    const auto labels = geo::io::open_labels(label_spec(context, path), raster, context.warnings());
    std::map<geo::ClassId, std::uint64_t> counts;
    const geo::Census census = geo::take_census(*labels, context.budget());
    for (const auto& [id, cover] : census.classes()) counts[id] = cover.pixels;
    add_classes(summary.json, summary.text, labels->legend(), counts, "pixels");
  } catch (const geo::InputError& error) {
    summary.text += fmt::format("It cannot serve as labels: {}\n", error.what());
  }
}

Summary raster_info(Context& context, const std::string& path) {
  geo::io::BandStack stack({path});
  const std::vector<int> positions = stack.choose({});
  const geo::io::Scene scene(std::move(stack), positions, {}, context.warnings());
  const geo::RasterInfo& info = scene.info();
  const geo::Grid& grid = info.grid;
  Summary summary{{{"file", path},
                   {"kind", "raster"},
                   {"width", grid.width},
                   {"height", grid.height},
                   {"crs", geo::io::crs_name(grid.crs)},
                   {"transform", grid.transform ? Json(grid.transform->terms) : Json()}}};
  summary.text =
      fmt::format("{}: a scene of {} × {} pixels and {}\n{}\n", path, grid.width, grid.height,
                  geo::counted(info.bands.size(), "band"),
                  grid.georeferenced() ? "It covers " + geo::io::describe_extent(grid) : "It has no georeferencing");
  if (const auto& transform = grid.transform) {
    const auto& terms = transform->terms;
    summary.text += fmt::format("A pixel measures {:.6g} × {:.6g}\n", std::hypot(terms[1], terms[4]),
                                std::hypot(terms[2], terms[5]));
  }
  geo::TextRows rows{{"band", "name", "type", "nodata", "units", "file"}};
  for (std::size_t i = 0; i < info.bands.size(); ++i) {
    const geo::Band& band = info.bands[i];
    const std::string nodata = band.nodata ? fmt::format("{}", *band.nodata) : "";
    const Json nodata_json = band.nodata && std::isfinite(*band.nodata) ? Json(*band.nodata) : Json(nodata);
    summary.json["bands"].push_back({{"name", band.name},
                                     {"type", geo::name_of(band.type)},
                                     {"nodata", band.nodata ? nodata_json : Json()},
                                     {"scale", band.scale},
                                     {"offset", band.offset},
                                     {"file", scene.band_sources()[i]}});
    rows.push_back(
        {std::to_string(positions[i] + 1), band.name, geo::name_of(band.type), nodata,
         band.scale == 1 && band.offset == 0 ? "as stored" : fmt::format("× {} {:+}", band.scale, band.offset),
         std::filesystem::path(scene.band_sources()[i]).filename()});
  }
  summary.text += geo::align_columns(rows, 6);
  const bool may_be_labels =
      info.bands.size() == 1 || (info.bands.size() == 3 && info.bands[0].type == geo::PixelType::uint8);
  if (may_be_labels && scene.band_sources()[0] == path) add_raster_classes(summary, context, path, info);
  return summary;
}

}  // namespace

Summary file_info(Context& context, const std::string& path) {
  std::error_code missing;
  if (std::filesystem::is_regular_file(path, missing) &&
      geo::io::read_bytes(path, geo::model_magic.size()) == geo::model_magic)
    return model_info(path);
  const bool band_folder = std::filesystem::is_directory(path, missing) && !path.ends_with(".gdb");
  return !band_folder && geo::io::is_vector_file(path) ? vector_info(context, path) : raster_info(context, path);
}

}  // namespace landsift
