#include "geo/io/raster/cube_axes.hpp"

#include <ogr_spatialref.h>

#include <cmath>
#include <set>

#include "geo/core/error.hpp"
#include "geo/core/limits.hpp"
#include "geo/io/georeference.hpp"

namespace geo::io {
namespace {

bool is_called(const std::string& name, const std::set<std::string>& names) { return names.contains(casefold(name)); }

bool is_longitude(const GDALDimension& axis) { return is_called(axis.GetName(), {"lon", "long", "longitude"}); }

bool is_x_axis(const GDALDimension& axis) {
  return axis.GetType() == GDAL_DIM_TYPE_HORIZONTAL_X || is_longitude(axis) ||
         is_called(axis.GetName(), {"x", "xdim", "easting"});
}

bool is_y_axis(const GDALDimension& axis) {
  return axis.GetType() == GDAL_DIM_TYPE_HORIZONTAL_Y ||
         is_called(axis.GetName(), {"y", "ydim", "northing", "lat", "latitude"});
}

std::string unit_of_axis(const GDALMDArray& axis) {
  return axis.GetUnit().empty() ? attribute_text(axis, "units") : axis.GetUnit();
}

bool is_time_axis(const GDALDimension& axis) {
  const auto values = axis.GetIndexingVariable();
  if (values && unit_of_axis(*values).find(" since ") != std::string::npos) return true;
  return axis.GetType() == GDAL_DIM_TYPE_TEMPORAL ||
         is_called(axis.GetName(), {"time", "t", "date", "dates", "datetime"});
}

/// Of an array of one dimension or none, as numbers or as text.
template <class Value>
std::vector<Value> read_axis(const GDALMDArray& axis, const GDALExtendedDataType& type) {
  const GUInt64 first = 0;
  const std::size_t count = axis.GetTotalElementsCount();
  if (axis.GetDimensionCount() > 1 || count > limits::raster_side) return {};
  std::vector<Value> values(count);
  return count > 0 && axis.Read(&first, &count, nullptr, nullptr, type, values.data()) ? values : std::vector<Value>();
}

std::vector<double> numbers_on(const GDALMDArray* axis) {
  return axis ? read_axis<double>(*axis, GDALExtendedDataType::Create(GDT_Float64)) : std::vector<double>();
}

std::vector<std::string> texts_on(const GDALMDArray& axis) {
  std::vector<std::string> texts;
  for (char* text : read_axis<char*>(axis, GDALExtendedDataType::CreateString())) {
    texts.push_back(trim(text_or_empty(text)));
    VSIFree(text);
  }
  return texts;
}

/// Where the first pixel starts, and how large it is.
struct Spacing {
  double start = 0;
  double step = 0;
};

std::optional<Spacing> spacing_of(const GDALDimension& dimension, const std::string& file) {
  const auto axis = dimension.GetIndexingVariable();
  const std::vector<double> centres = numbers_on(axis.get());
  if (centres.size() < 2) return std::nullopt;
  const double step = (centres.back() - centres.front()) / static_cast<double>(centres.size() - 1);
  constexpr double rounding = 0.25;  // of a pixel: degrees are often kept as 32-bit floats
  for (std::size_t i = 0; i < centres.size(); ++i) {
    if (std::abs(centres[i] - centres[0] - step * static_cast<double>(i)) < rounding * std::abs(step)) continue;
    throw InputError("the axis {} of {} is not evenly spaced; resample it onto a regular grid", dimension.GetName(),
                     file);
  }
  const double metres = unit_of_axis(*axis) == "km" ? 1000 : 1;
  return Spacing{(centres[0] - step / 2) * metres, step * metres};
}

/// The array whose attributes hold the CRS; null if there is none.
std::shared_ptr<GDALMDArray> grid_mapping_of(const GDALMDArray& array, const GDALGroup& group) {
  const std::vector<std::string> there = group.GetMDArrayNames();
  for (const std::string& name :
       {attribute_text(array, "grid_mapping"), std::string("spatial_ref"), std::string("crs")}) {
    if (std::ranges::count(there, name) > 0) return group.OpenMDArray(name);
  }
  return nullptr;
}

std::string crs_of(const GDALMDArray& array, const CubeAxes& axes, const GDALGroup& group, const GDALMDArray* mapping) {
  if (const auto known = array.GetSpatialRef()) return to_wkt(OGRSpatialReference::ToHandle(known.get()));
  std::vector<std::string> texts{attribute_text(array, "crs"), attribute_text(group, "crs")};
  if (mapping)
    texts.insert(texts.begin(), {attribute_text(*mapping, "crs_wkt"), attribute_text(*mapping, "spatial_ref")});
  if (is_longitude(*array.GetDimensions()[axes.x])) texts.emplace_back("EPSG:4326");
  for (const std::string& text : texts) {
    OGRSpatialReference crs;
    const CSLConstList without_files_or_servers = OGRSpatialReference::SET_FROM_USER_INPUT_LIMITATIONS_get();
    if (!text.empty() && crs.SetFromUserInput(text.c_str(), without_files_or_servers) == OGRERR_NONE)
      return to_wkt(OGRSpatialReference::ToHandle(&crs));
  }
  return "";
}

/// GDAL and rioxarray write it beside the CRS.
std::optional<Affine> declared_transform(const GDALMDArray* mapping) {
  const std::vector<std::string> words = split(mapping ? attribute_text(*mapping, "GeoTransform") : "", " ");
  Affine transform;
  if (words.size() != transform.terms.size()) return std::nullopt;
  std::ranges::transform(words, transform.terms.begin(),
                         [](const std::string& word) { return parse_number(word).value_or(NAN); });
  return std::isnormal(transform.determinant()) ? std::optional(transform) : std::nullopt;
}

}  // namespace

std::string attribute_text(const GDALIHasAttribute& owner, const std::string& name) {
  const auto attribute = owner.GetAttribute(name);
  return attribute ? text_or_empty(attribute->ReadAsString()) : "";
}

std::optional<CubeAxes> find_axes(const GDALMDArray& array) {
  const auto& dimensions = array.GetDimensions();
  const GDALExtendedDataType& type = array.GetDataType();
  if (dimensions.size() < 2 || type.GetClass() != GEDTC_NUMERIC) return std::nullopt;
  const auto find = [&](bool (*test)(const GDALDimension&)) {
    const auto found = std::ranges::find_if(dimensions, [&](const auto& own) { return test(*own); });
    return found == dimensions.end() ? std::nullopt : std::optional<std::size_t>(found - dimensions.begin());
  };
  const auto x = find(is_x_axis);
  const auto y = find(is_y_axis);
  if (!x || !y) return std::nullopt;
  CubeAxes axes{*x, *y, find(is_time_axis)};
  for (std::size_t other = 0; other < dimensions.size(); ++other) {
    if (other == axes.x || other == axes.y || other == axes.time || dimensions[other]->GetSize() == 1) continue;
    if (axes.band) return std::nullopt;
    axes.band = other;
  }
  // An axis of another name may be labelled with dates.
  if (!axes.time && axes.band && find_date(labels_on(*dimensions[*axes.band])[0]))
    axes.time = std::exchange(axes.band, {});
  return axes;
}

Grid grid_of(const GDALMDArray& array, const CubeAxes& axes, const GDALGroup& group, const std::string& file) {
  const GDALDimension& x_axis = *array.GetDimensions()[axes.x];
  const GDALDimension& y_axis = *array.GetDimensions()[axes.y];
  if (std::max(x_axis.GetSize(), y_axis.GetSize()) > limits::raster_side) {
    throw InputError("{} is {} × {} pixels; the limit is {} a side", file, x_axis.GetSize(), y_axis.GetSize(),
                     with_commas(limits::raster_side));
  }
  Grid grid{static_cast<int>(x_axis.GetSize()), static_cast<int>(y_axis.GetSize())};
  const auto mapping = grid_mapping_of(array, group);
  grid.crs = crs_of(array, axes, group, mapping.get());
  grid.transform = declared_transform(mapping.get());
  const auto across = spacing_of(x_axis, file);
  const auto down = spacing_of(y_axis, file);
  if (!across || !down) return grid;

  // The declared one is more exact, but is not brought up to date when a cube is cut or thinned.
  const Affine of_axes{{across->start, across->step, 0, down->start, 0, down->step}};
  const auto is_borne_out_at = [&](Point corner) {
    const Point same = of_axes.inverse((*grid.transform)(corner));
    constexpr double rounding = 0.25;
    return std::hypot(same.x - corner.x, same.y - corner.y) < rounding;
  };
  if (!grid.transform || !is_borne_out_at({0, 0}) || !is_borne_out_at({1.0 * grid.width, 1.0 * grid.height}))
    grid.transform = of_axes;
  return grid;
}

std::vector<Moment> times_on(const GDALMDArray* axis, const std::string& file) {
  if (!axis) return {};
  const bool is_counted = axis->GetDataType().GetClass() == GEDTC_NUMERIC && !unit_of_axis(*axis).empty();
  if (is_counted)
    return moments_on_axis(numbers_on(axis), unit_of_axis(*axis), attribute_text(*axis, "calendar"), file);
  std::vector<Moment> moments;
  for (const std::string& text : texts_on(*axis)) {
    const auto found = find_moment(text);
    if (!found)
      throw InputError("the time axis of {} holds '{:.40}', which is no date; give {}", file, text, option("dates"));
    moments.push_back(found->moment);
  }
  return moments;
}

std::vector<std::string> labels_on(const GDALDimension& dimension) {
  const auto axis = dimension.GetIndexingVariable();
  std::vector<std::string> labels = axis ? texts_on(*axis) : std::vector<std::string>();
  labels.resize(std::min<GUInt64>(dimension.GetSize(), limits::acquisitions + 1));
  return labels;
}

}  // namespace geo::io
