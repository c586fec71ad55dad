#include "geo/io/output/map_parts.hpp"

#include <filesystem>
#include <sstream>

#include "geo/core/error.hpp"
#include "geo/core/text.hpp"
#include "geo/io/georeference.hpp"
#include "geo/io/legends/band_legend.hpp"
#include "geo/io/legends/qgis_style.hpp"
#include "geo/io/output/class_map.hpp"
#include "geo/io/raster/raster_file.hpp"
#include "geo/io/text_file.hpp"

namespace geo::io {
namespace {

namespace fs = std::filesystem;

Metadata settings_of(const std::string& path) {
  Metadata settings;
  const Dataset dataset = open_dataset(path, GDAL_OF_RASTER);
  for (CSLConstList item = GDALGetMetadata(dataset.get(), nullptr); item && *item; ++item) {
    const std::string_view entry = *item;
    if (entry.starts_with("LANDSIFT_"))
      settings.emplace(entry.substr(0, entry.find('=')), entry.substr(entry.find('=') + 1));
  }
  return settings;
}

/// A palette is black for the values that are no classes.
Legend classes_of(const std::string& path) {
  Legend classes;
  for (const LandClass& entry : RasterFile(path).legend()) {
    if (!entry.name.empty() || entry.colour != 0U) classes.set(entry);
  }
  if (classes.empty()) throw InputError("{} has lost its classes; keep its .aux.xml beside it", path);
  return classes;
}

Window take_window(Metadata& settings, const std::string& path) {
  Window window;
  char comma = 0;
  std::istringstream text(settings["LANDSIFT_WINDOW"]);
  if (!(text >> window.col >> comma >> window.row >> comma >> window.width >> comma >> window.height) ||
      RasterFile(path).info().grid.window() != Window{0, 0, window.width, window.height})
    throw InputError("{} was not made by classify {}", path, option("window"));
  settings.erase("LANDSIFT_WINDOW");
  return window;
}

std::string vrt_source(const std::string& path, int band, const Window& window, const std::string& home) {
  const fs::path part = home.empty() ? fs::absolute(path) : fs::relative(path, home);
  return fmt::format(
      R"(<SimpleSource><SourceFilename relativeToVRT="{0}">{1}</SourceFilename><SourceBand>{6}</SourceBand>)"
      R"(<SrcRect xOff="0" yOff="0" xSize="{4}" ySize="{5}"/><DstRect xOff="{2}" yOff="{3}" xSize="{4}" ySize="{5}"/></SimpleSource>)",
      home.empty() ? 0 : 1, escape_markup(part.generic_string()), window.col, window.row, window.width, window.height,
      band);
}

}  // namespace

bool is_map_part(const std::string& path) { return settings_of(path).contains("LANDSIFT_WINDOW"); }

MapParts::MapParts(std::vector<std::string> paths) : paths_(std::move(paths)) {
  Metadata shared;
  Window whole;
  std::size_t pixels = 0;
  for (const std::string& path : paths_) {
    Metadata settings = settings_of(path);
    const Window window = take_window(settings, path);
    settings.erase(warnings_key);
    if (windows_.empty()) std::tie(shared, whole) = std::pair(settings, window);
    // The parts of an earlier release have no date.
    if (settings.contains(scene_date_key)) shared.emplace(scene_date_key, settings[scene_date_key]);
    if (shared.contains(scene_date_key)) settings.emplace(scene_date_key, shared[scene_date_key]);
    if (settings != shared) throw InputError("{} and {} differ in their scene, model or options", paths_[0], path);
    for (std::size_t i = 0; i < windows_.size(); ++i) {
      if (!intersection(window, windows_[i]).empty()) throw InputError("{} and {} overlap", paths_[i], path);
    }
    const int col = std::min(whole.col, window.col);
    const int row = std::min(whole.row, window.row);
    whole = {col, row, std::max(whole.end_col(), window.end_col()) - col,
             std::max(whole.end_row(), window.end_row()) - row};
    pixels += window.pixels();
    windows_.push_back(window);
  }
  if (pixels != whole.pixels())
    throw InputError("the parts leave a gap of {}; is one missing?", counted(whole.pixels() - pixels, "pixel"));
  for (Window& window : windows_)
    window = {window.col - whole.col, window.row - whole.row, window.width, window.height};

  const RasterInfo first = RasterFile(paths_[0]).info();
  const Grid grid = first.grid.crop({-windows_[0].col, -windows_[0].row, whole.width, whole.height});
  layout_ = {grid, grid.window(), first.bands, shared};
  if (first.bands[0].type != PixelType::float32) layout_.legend = classes_of(paths_[0]);
  for (const std::string& path : paths_) {
    if (names_of(RasterFile(path).info().bands) != names_of(first.bands))
      throw InputError("{} and {} have different bands", paths_[0], path);
  }
}

// GDALBuildVRT would skip parts that are rotated or not georeferenced, and name parts outside the VRT's folder by
// absolute paths, which break when the folders are moved.
void MapParts::write_vrt(const std::string& path, const std::string& home) const {
  std::string text =
      fmt::format(R"(<VRTDataset rasterXSize="{}" rasterYSize="{}">)", layout_.grid.width, layout_.grid.height);
  for (int number = 0; const Band& band : layout_.bands) {
    text += fmt::format(
        R"(<VRTRasterBand dataType="{}" band="{}"><Description>{}</Description><NoDataValue>{}</NoDataValue>)",
        name_of(band.type), ++number, has_classes() ? "" : escape_markup(band.name), band.nodata.value_or(0));
    for (std::size_t i = 0; i < paths_.size(); ++i) text += vrt_source(paths_[i], number, windows_[i], home);
    text += "</VRTRasterBand>";
  }
  write_bytes(path, text + "</VRTDataset>");

  const GdalErrors errors;
  Dataset dataset = open_dataset(path, GDAL_OF_RASTER | GDAL_OF_UPDATE);
  write_grid(dataset.get(), layout_.grid);
  for (const auto& [name, value] : layout_.metadata)
    GDALSetMetadataItem(dataset.get(), name.c_str(), value.c_str(), nullptr);
  if (has_classes()) embed_legend(GDALGetRasterBand(dataset.get(), 1), layout_.legend);
  dataset.reset();
  if (errors.failed()) throw OutputError("cannot write {}: {}", fs::path(path).filename().string(), errors.failure());
  if (has_classes()) write_bytes(fs::path(path).replace_extension(".qml").string(), to_qml(layout_.legend));
}

}  // namespace geo::io
