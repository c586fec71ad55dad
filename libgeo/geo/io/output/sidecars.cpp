#include "geo/io/output/sidecars.hpp"

#include <ogr_api.h>

#include <map>

#include "geo/core/text.hpp"
#include "geo/io/legends/qgis_style.hpp"
#include "geo/io/output/layer_style.hpp"
#include "geo/io/vector/ogr.hpp"

namespace geo::io {

namespace fs = std::filesystem;

namespace {

bool is_own_style_table(OGRLayerH layer) {
  if (OGR_L_GetName(layer) != std::string_view(style_table)) return false;
  const int column = OGR_FD_GetFieldIndex(OGR_L_GetLayerDefn(layer), style_column);
  while (const OgrFeature row{OGR_L_GetNextFeature(layer)}) {
    if (!is_own_qml(OGR_F_GetFieldAsString(row.get(), column))) return false;
  }
  return true;
}

}  // namespace

std::vector<fs::path> sidecars_of(const fs::path& path, bool is_raster) {
  static const std::map<std::string, std::string> by_stem{{".shp", ".qix .sbn .sbx .qpj .cpg .prj"},
                                                          {".csv", ".csvt .prj"},
                                                          {".gml", ".gfs .xsd"},
                                                          {".tif", ".tfw .tifw .wld .aux .rrd .prj"},
                                                          {".tiff", ".tfw .tiffw .wld .aux .rrd .prj"},
                                                          {".png", ".pgw .pngw .wld .aux .rrd .prj"},
                                                          {".jp2", ".j2w .wld .aux .rrd .prj"},
                                                          {".img", ".ige .rrd .rde"}};
  const std::string ending = ending_of(path.string());
  const auto with_ending = [&](const std::string& other) { return fs::path(path).replace_extension(other); };
  const auto has_other_owner = [&](const std::string& sidecar) {
    const auto owns = [&](const std::string& other) { return other != ending && fs::exists(with_ending(other)); };
    if (ending == ".shp") return false;
    if (sidecar == ".prj" && std::ranges::any_of(split(".shp .csv .asc .bil .bsq .bip .flt .sdat", " "), owns))
      return true;
    return std::ranges::any_of(by_stem, [&](const auto& format) {
      return std::ranges::count(split(format.second, " "), sidecar) > 0 && owns(format.first);
    });
  };

  std::vector<fs::path> sidecars;
  if (is_raster) {
    for (const char* suffix : {".aux.xml", ".aux", ".ovr", ".msk", ".vat.dbf", ".vat.cpg"})
      sidecars.emplace_back(path.string() + suffix);
  }
  if (ending == ".gpkg" || ending == ".sqlite") {
    for (const char* suffix : {"-wal", "-shm", "-journal"}) sidecars.emplace_back(path.string() + suffix);
  }
  for (const std::string& sidecar : split(by_stem.contains(ending) ? by_stem.at(ending) : "", " ")) {
    if (!has_other_owner(sidecar)) sidecars.push_back(with_ending(sidecar));
  }
  return sidecars;
}

std::vector<std::string> other_layers_in(const fs::path& path) {
  std::vector<std::string> names;
  const std::string ending = ending_of(path.string());
  if (!fs::exists(path) || std::ranges::count(split(".gpkg .sqlite .xlsx .ods", " "), ending) == 0) return names;
  const GdalSettings quiet;
  const Dataset dataset(GDALOpenEx(path.string().c_str(), GDAL_OF_RASTER | GDAL_OF_VECTOR, nullptr, nullptr, nullptr));
  if (!dataset) return names;
  for (int i = 0; i < GDALDatasetGetLayerCount(dataset.get()); ++i) {
    OGRLayerH layer = GDALDatasetGetLayer(dataset.get(), i);
    if (!is_own_style_table(layer)) names.emplace_back(OGR_L_GetName(layer));
  }
  if (GDALGetRasterCount(dataset.get()) > 0)
    names.push_back(text_or_empty(GDALGetMetadataItem(dataset.get(), "IDENTIFIER", nullptr)));
  if (GDALGetMetadata(dataset.get(), "SUBDATASETS")) names.emplace_back("several rasters");
  std::erase_if(names, [&](const std::string& name) { return casefold(name) == casefold(path.stem().string()); });
  return names;
}

}  // namespace geo::io
