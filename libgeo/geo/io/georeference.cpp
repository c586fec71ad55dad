#include "geo/io/georeference.hpp"

#include <cpl_string.h>

#include <cmath>
#include <span>

#include "geo/core/error.hpp"

namespace geo::io {
namespace {

/// The items that depend on the grid.
std::array<std::pair<const char*, double*>, 4> pixel_terms(Rpc& rpc) {
  return {{{"SAMP_OFF", &rpc.offset.x},
           {"LINE_OFF", &rpc.offset.y},
           {"SAMP_SCALE", &rpc.scale.x},
           {"LINE_SCALE", &rpc.scale.y}}};
}

std::optional<Rpc> read_rpc(GDALDatasetH dataset) {
  CPLStringList items(CSLDuplicate(GDALGetMetadata(dataset, "RPC")));
  Rpc rpc;
  for (const auto& [name, value] : pixel_terms(rpc)) {
    if (!items.FetchNameValue(name)) return std::nullopt;
    *value = CPLAtof(items.FetchNameValue(name));
    items.SetNameValue(name, nullptr);
  }
  for (int i = 0; i < items.size(); ++i) rpc.other_items.emplace_back(items[i]);
  return rpc;
}

void write_rpc(GDALDatasetH dataset, Rpc rpc) {
  CPLStringList items;
  for (const std::string& item : rpc.other_items) items.AddString(item.c_str());
  for (const auto& [name, value] : pixel_terms(rpc)) items.AddNameValue(name, fmt::format("{}", *value).c_str());
  GDALSetMetadata(dataset, items.List(), "RPC");
}

}  // namespace

Srs to_srs(const std::string& wkt) {
  Srs srs(OSRNewSpatialReference(wkt.c_str()));
  if (srs) OSRSetAxisMappingStrategy(srs.get(), OAMS_TRADITIONAL_GIS_ORDER);
  return srs;
}

std::string to_wkt(OGRSpatialReferenceH srs) {
  if (!srs || text_or_empty(OSRGetName(srs)).starts_with("Undefined ")) return {};
  const char* options[] = {"FORMAT=WKT2_2019", nullptr};
  char* text = nullptr;
  OSRExportToWktEx(srs, &text, options);
  return text_or_empty(Handle<char*, VSIFree>(text).get());
}

std::vector<GDAL_GCP> to_gdal(const std::vector<ControlPoint>& points) {
  std::vector<GDAL_GCP> result;
  result.reserve(points.size());
  for (const ControlPoint& point : points) {
    result.push_back({const_cast<char*>(point.id.c_str()), const_cast<char*>(""), point.pixel.x, point.pixel.y,
                      point.map.x, point.map.y, point.height});
  }
  return result;
}

Grid read_grid(GDALDatasetH dataset) {
  Grid grid{GDALGetRasterXSize(dataset), GDALGetRasterYSize(dataset)};
  Affine transform;
  const bool declared = GDALGetGeoTransform(dataset, transform.terms.data()) == CE_None;
  if (declared && transform != Affine{} && std::isnormal(transform.determinant())) {
    grid.transform = transform;
  } else {
    for (const GDAL_GCP& point : std::span(GDALGetGCPs(dataset), GDALGetGCPCount(dataset))) {
      grid.control_points.push_back({text_or_empty(point.pszId),
                                     {point.dfGCPPixel, point.dfGCPLine},
                                     {point.dfGCPX, point.dfGCPY},
                                     point.dfGCPZ});
    }
  }
  grid.crs = to_wkt(grid.control_points.empty() ? GDALGetSpatialRef(dataset) : GDALGetGCPSpatialRef(dataset));
  grid.pixel_is_point = text_or_empty(GDALGetMetadataItem(dataset, GDALMD_AREA_OR_POINT, nullptr)) == GDALMD_AOP_POINT;
  grid.rpc = read_rpc(dataset);
  return grid;
}

void write_grid(GDALDatasetH dataset, const Grid& grid) {
  const Srs srs = grid.crs.empty() ? nullptr : to_srs(grid.crs);
  if (grid.pixel_is_point) GDALSetMetadataItem(dataset, GDALMD_AREA_OR_POINT, GDALMD_AOP_POINT, nullptr);
  if (grid.rpc) write_rpc(dataset, *grid.rpc);
  if (!grid.control_points.empty()) {
    const std::vector<GDAL_GCP> points = to_gdal(grid.control_points);
    GDALSetGCPs2(dataset, static_cast<int>(points.size()), points.data(), srs.get());
    return;
  }
  if (auto transform = grid.transform) GDALSetGeoTransform(dataset, transform->terms.data());
  if (srs) GDALSetSpatialRef(dataset, srs.get());
}

}  // namespace geo::io
