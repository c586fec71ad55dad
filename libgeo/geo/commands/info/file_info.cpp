#include "geo/commands/info/file_info.hpp"

#include <set>

#include "geo/core/limits.hpp"
#include "geo/core/text.hpp"
#include "geo/engine/devices.hpp"
#include "geo/io/archive.hpp"
#include "geo/io/library.hpp"
#include "geo/io/products/band_files.hpp"
#include "geo/io/products/delivery.hpp"
#include "geo/io/products/folder_tree.hpp"
#include "geo/io/products/metadata.hpp"
#include "geo/io/raster/cube_file.hpp"
#include "geo/io/raster/raster_file.hpp"
#include "geo/io/stac/items.hpp"
#include "geo/io/text_file.hpp"
#include "geo/io/vector/class_field.hpp"
#include "geo/learn/file/model_file.hpp"

namespace geo::commands {
namespace {

LayerInfo layer_info(Job& job, const io::FeatureTable& table, const io::LabelSpec& spec) {
  LayerInfo layer{table.layer, table.features.size(), table.crs, table.extent()};
  for (std::size_t field = 0; field < table.fields.size(); ++field) {
    std::set<std::string> values;
    for (const io::Feature& feature : table.features) values.insert(casefold(feature.values[field]));
    values.erase("");
    layer.fields.push_back({table.fields[field].name, values.size(), values.empty() ? "" : *values.begin()});
  }
  if (table.features.empty() || (spec.field.empty() && table.fields.size() != 1)) return layer;

  const io::FeatureClasses classes = io::read_classes(table, spec, job.warnings());
  std::map<ClassId, std::uint64_t> counts;
  for (const auto& id : classes.ids) {
    if (id) ++counts[*id];
  }
  layer.classes.emplace();
  for (const auto& [id, count] : counts) layer.classes->emplace_back(classes.legend.get(id), count);
  return layer;
}

std::vector<LayerInfo> vector_info(Job& job, const LabelOptions& file) {
  const io::LabelSpec spec = label_spec(job, file);
  std::vector<LayerInfo> layers;
  for (const io::FeatureTable& table : io::read_layers(spec.file)) layers.push_back(layer_info(job, table, spec));
  return layers;
}

RasterFileInfo raster_info(Job& job, const LabelOptions& file, SceneSpec spec) {
  spec.is_only_looked_at = true;
  const OpenScene scene = open_scene(job, spec);
  if (scene.series) scene.series->count_clear(job.budget());
  RasterFileInfo info{scene.info().grid, scene.summary(scene.count_clouds(job.budget())), scene.origin.positions,
                      scene.on_request};
  const std::vector<Band>& bands = info.scene.bands;
  const bool looks_like_labels = bands.size() == 1 || (bands.size() == 3 && bands[0].type == PixelType::uint8);
  if (!looks_like_labels || file.paths.empty() || info.scene.band_files[0] != without_secrets(file.paths[0]))
    return info;
  try {
    const auto labels = io::open_labels(label_spec(job, file), scene.info(), job.budget(), job.warnings());
    const Census census = take_census(*labels, job.budget());
    info.classes.emplace();
    for (const auto& [id, cover] : census.classes()) info.classes->emplace_back(labels->legend().get(id), cover.pixels);
  } catch (const InputError& error) {
    info.why_not_labels = error.what();
  }
  return info;
}

bool is_metadata_file(const std::string& path) try {
  return io::read_metadata(path).has_value();
} catch (const io::NoStacItems&) {
  // An empty result is an empty GeoJSON file too.
  if (io::is_remote(path) || io::member(io::read_stac_document({path}), "type") != "FeatureCollection") throw;
  return false;
}

bool has_more_dates_than_a_scene_has_bands(const std::string& path) {
  const io::RasterFile file(path);
  return file.info().bands.size() > limits::bands && find_moment(file.info().bands[0].name);
}

/// The first of a folder's `files` stands for all, so that only one is opened.
bool are_too_many_dates_to_stack(const std::vector<BandFile>& files) {
  if (files.size() < 2) return false;
  if (!find_moment(std::filesystem::path(files[0].path).stem().string())) return false;
  return files.size() * io::RasterFile(files[0].path).info().bands.size() > limits::bands;
}

/// Whether it is a cube, or a folder or a STAC result that is no one scene.
bool holds_many_dates(const Job& job, const std::string& path) try {
  if (io::is_cube_name(path)) {
    Warnings repeated;
    return !io::read_cube(path, false, std::make_shared<io::CubeCache>(), repeated).empty();
  }
  if (io::is_stac_name(path)) return io::find_stac_items(path).value_or(std::vector<io::StacItem>()).size() > 1;
  if (io::is_raster_name(path) && !io::is_remote(path)) return has_more_dates_than_a_scene_has_bands(path);
  if (!io::is_folder_of_files(path)) return false;
  const io::FolderTree tree = io::list_folder_tree(path);
  if (tree.rasters.empty() && !io::vector_files_in(path).empty()) return false;
  try {
    const Delivery scene = io::find_deliveries({path}, job.not_bands()).at(0);
    if (are_too_many_dates_to_stack(scene.files)) return true;
    return !io::dates_file_beside(scene.files[0].path).empty();
  } catch (const UnreadableError&) {
    throw;
  } catch (const InputError&) {
    return tree.rasters.size() + tree.containers.size() + tree.stac_files.size() > 0;
  }
} catch (const io::NoStacItems&) {
  return false;
}

}  // namespace

FileInfo file_info(Job& job, const LabelOptions& file, const SceneSpec& scene) {
  if (file.paths.empty()) return raster_info(job, file, scene);
  const std::string& path = file.paths[0];
  std::error_code missing;
  if (std::filesystem::is_regular_file(path, missing) && io::read_bytes(path, model_magic.size()) == model_magic)
    return load_model(path);
  // A product's folder may hold vector files too, and a STAC Item is one.
  const bool holds_files = std::filesystem::is_directory(path, missing) || io::is_archive(path);
  // Without a period, what can only be a series is told as one.
  const bool is_series = holds_many_dates(job, path);
  if (is_series) {
    SceneSpec series = scene.of(file.paths);
    series.recipe.period = "all";
    return raster_info(job, {}, series);
  }
  const bool is_product = holds_files ? !io::rasters_in(path).empty() : is_metadata_file(path);
  if (!is_product && io::is_vector_file(path)) return vector_info(job, file);
  return raster_info(job, file, scene.of(file.paths));
}

}  // namespace geo::commands
