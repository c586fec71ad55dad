#include "geo/commands/info/file_info.hpp"

#include <filesystem>
#include "geo/catalogue/band_names.hpp"
#include "geo/commands/summary/model.hpp"
#include "geo/commands/summary/scene.hpp"
#include "geo/core/text.hpp"
#include "geo/report/text_table.hpp"

namespace geo::commands {

namespace {

constexpr std::size_t most_listed_classes = 64;

std::string with_common_name(const std::string& name, const std::string& common_name) {
  return common_name.empty() || common_name == name ? name : fmt::format("{} ({})", name, common_name);
}

Summary summarise(const std::string& path, const Model& model) {
  Summary summary{{{"file", path}, {"kind", "model"}}, fmt::format("{}: a model\n", path)};
  summary.json["product"] = model.product.empty() ? Json() : Json(model.product);
  if (!model.product.empty()) summary.text += fmt::format("Product:  {}\n", model.product);
  if (model.preparation) summarise_preparation(summary, Kept(model));
  TextRows rows{{"band", "position", "samples from", "to"}};
  for (const ModelBand& band : model.bands) {
    summary.json["bands"].push_back({{"name", band.name},
                                     {"common_name", band.common_name.empty() ? Json() : Json(band.common_name)},
                                     {"scale", band.scale},
                                     {"offset", band.offset},
                                     {"position", band.position + 1},
                                     {"low", band.low},
                                     {"high", band.high}});
    rows.push_back({with_common_name(band_label(band.name, band.position), band.common_name),
                    fmt::format("{} of {}", band.position + 1, model.scene_bands), fmt::format("{:.6g}", band.low),
                    fmt::format("{:.6g}", band.high)});
  }
  summarise_model(summary, model, std::nullopt);
  summary.text += align_columns(rows, 1);
  return summary;
}

/// Lists each class with its count of `unit`.
void add_classes(Json& json, std::string& text, const ClassCounts& counts, const std::string& unit) {
  TextRows rows{{"id", "class", unit}};
  json["classes"] = Json::array();
  for (const auto& [land_class, count] : counts) {
    json["classes"].push_back({{"id", land_class.id}, {"name", land_class.label()}, {unit, count}});
    rows.push_back({std::to_string(land_class.id), land_class.name, with_commas(static_cast<double>(count))});
  }
  text += fmt::format("As labels it has {}\n", counted(counts.size(), "class", "classes"));
  if (counts.size() <= most_listed_classes) text += align_columns(rows, 2);
}

void summarise_layer(Summary& summary, const LayerInfo& layer) {
  Json json = {
      {"name", layer.name}, {"features", layer.features}, {"crs", io::crs_name(layer.crs)}, {"fields", Json::array()}};
  TextRows rows{{"field", "such as", "different values"}};
  for (const LayerInfo::Field& field : layer.fields) {
    json["fields"].push_back({{"name", field.name}, {"values", field.different_values}});
    rows.push_back({field.name, fmt::format("{:.30}", field.first_value), std::to_string(field.different_values)});
  }
  summary.text += fmt::format("Layer {}: {}, covering {}\n{}", layer.name, counted(layer.features, "feature"),
                              io::describe_extent(layer.extent, layer.crs), align_columns(rows, 2));
  if (layer.classes) {
    add_classes(json, summary.text, *layer.classes, "features");
  } else {
    summary.text += fmt::format("Give {} to see the classes.\n", option("field"));
  }
  summary.json["layers"].push_back(json);
}

Summary summarise(const std::string& path, const std::vector<LayerInfo>& layers) {
  Summary summary{{{"file", path}, {"kind", "vector"}}, fmt::format("{}: a vector file\n", path)};
  for (const LayerInfo& layer : layers) summarise_layer(summary, layer);
  return summary;
}

Summary summarise(const std::string& path, const RasterFileInfo& info) {
  const Grid& grid = info.grid;
  Summary summary{{{"file", path},
                   {"kind", "raster"},
                   {"width", grid.width},
                   {"height", grid.height},
                   {"crs", io::crs_name(grid.crs)},
                   {"transform", grid.transform ? Json(grid.transform->terms) : Json()}}};
  const auto& series = info.scene.series;
  summary.text =
      fmt::format("{} of {} × {} pixels and {}\n{}\n", series ? "A series" : path + ": a scene", grid.width,
                  grid.height, counted(info.scene.bands.size(), "band"),
                  grid.georeferenced() ? "It covers " + io::describe_extent(grid) : "It has no georeferencing");
  if (const auto& transform = grid.transform) {
    const auto& terms = transform->terms;
    summary.text += fmt::format("A pixel measures {:.6g} × {:.6g}\n", std::hypot(terms[1], terms[4]),
                                std::hypot(terms[2], terms[5]));
  }
  summarise_product(summary, info.scene);
  if (!series) summarise_sources(summary, info.scene);
  TextRows rows{{"band", "name", "type", "nodata", "units", "meaning / units from", "file"}};
  for (std::size_t i = 0; i < info.scene.bands.size(); ++i) {
    const Band& band = info.scene.bands[i];
    const std::string nodata = band.nodata ? fmt::format("{}", *band.nodata) : "";
    const Json nodata_json = band.nodata && std::isfinite(*band.nodata) ? Json(*band.nodata) : Json(nodata);
    Json json = band_json(info.scene, i);
    json.update({{"type", name_of(band.type)}, {"nodata", band.nodata ? nodata_json : Json()}});
    add_sources(json, band);
    summary.json["bands"].push_back(json);
    rows.push_back({std::to_string(info.positions[i] + 1), with_common_name(band.name, band.common_name),
                    name_of(band.type), nodata, units_text(band), sources_text(band),
                    std::filesystem::path(info.scene.band_files[i]).filename()});
  }
  if (series) {
    summary.text += fmt::format("Bands{}\n", band_list(info.scene));
    summarise_kinds(summary, *series);
    summarise_series(summary, *series, true);
  } else {
    summary.text += align_columns(rows, 7);
  }
  for (const Band& band : info.on_request)
    summary.text += fmt::format("{} is used only if {} or a model asks for it\n",
                                with_common_name(band.name, band.common_name), option("bands"));
  if (info.classes) add_classes(summary.json, summary.text, *info.classes, "pixels");
  if (!info.why_not_labels.empty()) summary.text += fmt::format("It cannot serve as labels: {}\n", info.why_not_labels);
  return summary;
}

}  // namespace

Summary summarise_file(const std::string& path, const FileInfo& info) {
  return std::visit([&](const auto& file) { return summarise(path, file); }, info);
}

}  // namespace geo::commands
