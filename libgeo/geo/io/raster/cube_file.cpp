#include "geo/io/raster/cube_file.hpp"

#include <cmath>
#include <filesystem>
#include <mutex>
#include <regex>
#include <set>

#include "geo/core/limits.hpp"
#include "geo/core/parallel.hpp"
#include "geo/io/gdal.hpp"
#include "geo/io/hdf5.hpp"
#include "geo/io/hdf5_chunks.hpp"
#include "geo/io/raster/cube_axes.hpp"
#include "geo/io/remote.hpp"
#include "geo/platform/paths.hpp"

namespace geo::io {
namespace {

/// The two parts of a name such as NETCDF:"a.nc":red. A plain file has no variable.
struct CubeName {
  std::string file;
  std::string variable;

  explicit CubeName(const std::string& path) : file(path) {
    static const std::regex subdataset(R"re((?:NETCDF|ZARR):(?:"(.*)"|([^:"]*)):([^:]+))re", std::regex::icase);
    constexpr std::size_t longest_name = 4096;  // std::regex takes stack for each letter
    if (std::smatch found; path.size() < longest_name && std::regex_match(path, found, subdataset))
      std::tie(file, variable) = std::pair(found.str(1) + found.str(2), found.str(3));
    if (!variable.empty() && !variable.starts_with('/')) variable.insert(0, "/");
    file = platform::without_end_separators(file);
  }
};

/// An open file, and one of its arrays.
struct OpenArray {
  std::shared_ptr<void> dataset;
  std::shared_ptr<GDALGroup> group;
  std::shared_ptr<GDALMDArray> array;
};

void collect_arrays(const OpenArray& parent, int depth, std::vector<OpenArray>& found) {
  for (const std::string& name : parent.group->GetMDArrayNames()) {
    if (auto array = parent.group->OpenMDArray(name)) found.push_back({parent.dataset, parent.group, std::move(array)});
  }
  constexpr int deepest = 4;
  if (depth == deepest) return;
  for (const std::string& name : parent.group->GetGroupNames()) {
    if (auto group = parent.group->OpenGroup(name))
      collect_arrays({parent.dataset, std::move(group)}, depth + 1, found);
  }
}

/// The NetCDF library serves one thread at a time, and GDAL's own lock does not cover all calls to it. Zarr needs none.
std::unique_lock<std::recursive_mutex> turn_with(const std::string& file) {
  static std::recursive_mutex netcdf;
  return ending_of(file) == ".zarr" ? std::unique_lock<std::recursive_mutex>() : std::unique_lock(netcdf);
}

OpenArray open_root(const std::string& file) {
  const auto close = [file](GDALDatasetH dataset) {
    const auto turn = turn_with(file);
    GDALClose(dataset);
  };
  const std::shared_ptr<void> dataset(open_dataset(as_file_name(file), GDAL_OF_MULTIDIM_RASTER).release(), close);
  return {dataset, GDALDataset::FromHandle(dataset.get())->GetRootGroup()};
}

PixelType type_of_array(const GDALMDArray& array) {
  const GDALDataType type = array.GetDataType().GetNumericDataType();
  for (const PixelType known : {PixelType::uint8, PixelType::uint16, PixelType::int16, PixelType::int32,
                                PixelType::uint32, PixelType::int8, PixelType::float32}) {
    if (to_gdal(known) == type) return known;
  }
  return PixelType::float64;
}

Band band_of_array(const GDALMDArray& array, const std::string& file) {
  if (GDALDataTypeIsComplex(array.GetDataType().GetNumericDataType()))
    throw InputError("{} of {} has complex pixels; convert them to amplitude first", array.GetName(), file);
  Band band{
      .name = array.GetName(), .type = type_of_array(array), .scale = array.GetScale(), .offset = array.GetOffset()};
  if (!std::isnormal(band.scale) || !std::isfinite(band.offset))
    throw InputError("{} of {} declares a scale of {} and an offset of {}", band.name, file, band.scale, band.offset);
  bool is_declared = false;
  const double nodata = array.GetNoDataValueAsDouble(&is_declared);
  if (is_declared) band.nodata = nodata;
  for (const char* name : {"nodata", "missing_value", "_FillValue"}) {
    const std::optional<double> other = parse_number(attribute_text(array, name));
    if (other && (!band.nodata || std::isnan(*band.nodata))) band.nodata = other;
  }
  constexpr double never_written = 9.969209968386869e36;  // NetCDF's own fill
  if (!band.nodata && !is_integer(band.type)) band.nodata = never_written;
  return band;
}

/// The stored values outside which CF takes a pixel for missing, as the flags of Copernicus's NDVI are.
struct ValidRange {
  double lowest = -HUGE_VAL;
  double highest = HUGE_VAL;

  explicit ValidRange(const GDALMDArray& array) {
    const bool holds_integers = GDALDataTypeIsInteger(array.GetDataType().GetNumericDataType());
    const bool is_packed = array.GetScale() != 1 || array.GetOffset() != 0;
    const auto numbers = [&](const char* name) {
      const auto attribute = array.GetAttribute(name);
      const bool is_numeric = attribute && attribute->GetDataType().GetClass() == GEDTC_NUMERIC;
      // Limits in floats on packed integers are of the physical values.
      const bool is_physical = is_numeric && holds_integers && is_packed &&
                               !GDALDataTypeIsInteger(attribute->GetDataType().GetNumericDataType());
      return is_numeric && !is_physical ? attribute->ReadAsDoubleArray() : std::vector<double>();
    };
    for (const double value : numbers("valid_min")) lowest = value;
    for (const double value : numbers("valid_max")) highest = value;
    if (const std::vector<double> both = numbers("valid_range"); both.size() == 2)
      std::tie(lowest, highest) = std::tie(both[0], both[1]);
    // Unsigned bytes may have their limits written as signed ones.
    if (highest < lowest && array.GetDataType().GetSize() == 1) highest += 256;
  }

  /// A value of `type` that is outside it; none if all are within.
  std::optional<double> outsider(PixelType type) const {
    if (!is_integer(type))
      return std::isfinite(lowest) || std::isfinite(highest) ? std::optional<double>(NAN) : std::nullopt;
    if (highest < largest_of(type)) return largest_of(type);
    return lowest > lowest_of(type) ? std::optional(lowest_of(type)) : std::nullopt;
  }

  void replace_outsiders(std::uint8_t* bytes, std::size_t count, PixelType type, double nodata) const {
    with_type(type, [&]<class T>(T) {
      T* values = reinterpret_cast<T*>(bytes);
      const auto is_outside = [low = lowest, high = highest](T value) { return value < low || value > high; };
      std::replace_if(values, values + count, is_outside, static_cast<T>(nodata));
    });
  }
};

/// What stands in place of the values outside the array's valid range; none if there are no such values.
std::optional<double> fill_for_outsiders(const GDALMDArray& array, const Band& band) {
  const std::optional<double> outsider = ValidRange(array).outsider(band.type);
  const bool can_hold_nodata = band.nodata && is_integer(band.type) && *band.nodata >= lowest_of(band.type) &&
                               *band.nodata <= largest_of(band.type);
  return outsider && can_hold_nodata ? band.nodata : outsider;
}

bool is_zarr(const OpenArray& open_array) {
  return GDALGetDriverShortName(GDALGetDatasetDriver(open_array.dataset.get())) == std::string_view("Zarr");
}

/// Null if only GDAL can decode the array.
std::shared_ptr<Hdf5Chunks> open_chunks(const OpenArray& open_array, const std::string& file) {
  if (is_zarr(open_array)) return nullptr;
  std::vector<std::size_t> shape;
  for (const auto& axis : open_array.array->GetDimensions()) shape.push_back(axis->GetSize());
  return Hdf5Chunks::open(file, open_array.array->GetFullName(), shape, type_of_array(*open_array.array));
}

void read_with_gdal(const OpenArray& open_array, const std::string& file, const ArrayBox& box, std::uint8_t* to) {
  const GdalErrors errors;
  const auto turn = turn_with(file);
  const std::vector<GUInt64> starts(box.starts.begin(), box.starts.end());
  const auto type = GDALExtendedDataType::Create(to_gdal(type_of_array(*open_array.array)));
  const bool was_read = open_array.array->Read(starts.data(), box.counts.data(), nullptr, nullptr, type, to);
  if (!was_read || errors.failed()) fail_to_read(file, errors);
}

/// `band` is the step on the axis of bands, if there is one.
CubeDecoder open_array_decoder(const std::string& file, const std::string& name, const CubeAxes& axes, int band) {
  const GdalErrors opening;
  const auto opening_turn = turn_with(file);
  OpenArray open_array;
  {
    const WithoutChunkCache without_cache;
    open_array = open_root(file);
    open_array.array = open_array.group->OpenMDArrayFromFullname(name);
  }
  if (!open_array.array) fail_to_read(file, opening);
  const ValidRange range(*open_array.array);
  const std::optional<double> fill = fill_for_outsiders(*open_array.array, band_of_array(*open_array.array, file));
  const std::shared_ptr<Hdf5Chunks> chunks = open_chunks(open_array, file);
  const std::size_t dimensions = open_array.array->GetDimensionCount();
  const PixelType type = type_of_array(*open_array.array);
  return [=](const Window& window, int first, int count, std::uint8_t* to) {
    ArrayBox box{std::vector<std::size_t>(dimensions, 0), std::vector<std::size_t>(dimensions, 1)};
    std::tie(box.starts[axes.x], box.counts[axes.x]) = std::pair(window.col, window.width);
    std::tie(box.starts[axes.y], box.counts[axes.y]) = std::pair(window.row, window.height);
    if (axes.time) std::tie(box.starts[*axes.time], box.counts[*axes.time]) = std::pair(first, count);
    if (axes.band) box.starts[*axes.band] = band;
    const bool was_read = chunks && chunks->read(box, to);
    if (!was_read) read_with_gdal(open_array, file, box, to);
    if (fill) range.replace_outsiders(to, box.size(), type, *fill);
    return CubeStrides{axes.time ? box.stride(*axes.time) : 0, box.stride(axes.y), box.stride(axes.x)};
  };
}

Cube::Layout layout_of_array(const GDALMDArray& array, const CubeAxes& axes, const Grid& grid, int layers) {
  const std::vector<GUInt64> chunks = array.GetBlockSize();
  const auto chunk_along = [&](std::size_t axis, int length, int otherwise) {
    return chunks[axis] > 0 ? static_cast<int>(std::min<GUInt64>(chunks[axis], length)) : otherwise;
  };
  // Without chunks, what lies together in the file is read together.
  const bool has_time_inside = axes.time && *axes.time > std::min(axes.x, axes.y);
  const bool has_rows_inside = axes.y > axes.x;
  return {.size = grid.size(),
          .chunk = {chunk_along(axes.x, grid.width, has_rows_inside ? 1 : grid.width),
                    chunk_along(axes.y, grid.height, has_rows_inside ? grid.height : 1)},
          .depth = axes.time ? chunk_along(*axes.time, layers, has_time_inside ? layers : 1) : 1,
          .type = type_of_array(array),
          .is_upside_down = grid.transform && grid.transform->terms[5] > 0 && grid.transform->terms[4] == 0};
}

std::vector<Moment> times_of_array(const OpenArray& open_array, const CubeAxes& axes, const std::string& file) {
  if (axes.time) return times_on(open_array.array->GetDimensions()[*axes.time]->GetIndexingVariable().get(), file);
  // xarray keeps the time of a single date as an array without dimensions.
  const std::vector<std::string> names =
      open_array.group->GetMDArrayNames(CPLStringList().AddString("SHOW_ZERO_DIM=YES").List());
  const auto single = std::ranges::count(names, "time") > 0 ? open_array.group->OpenMDArray("time") : nullptr;
  return single && single->GetTotalElementsCount() == 1 ? times_on(single.get(), file) : std::vector<Moment>();
}

void add_variables(const OpenArray& open_array, const CubeAxes& axes, const std::string& file, bool reads_times,
                   const std::shared_ptr<CubeCache>& cache, std::vector<CubeVariable>& variables) {
  const GDALMDArray& array = *open_array.array;
  const std::string name = without_secrets(file);
  const GUInt64 layers = axes.time ? array.GetDimensions()[*axes.time]->GetSize() : 1;
  if (layers == 0) throw InputError("{} of {} has no times", array.GetName(), name);
  if (layers > limits::acquisitions)
    throw UsageError("{} has {}; the limit is {}", name, counted(layers, "time"), with_commas(limits::acquisitions));
  CubeVariable variable{.info = {name, grid_of(array, axes, *open_array.group, name), {band_of_array(array, name)}},
                        .layers = static_cast<int>(layers)};
  Band& described = variable.info.bands[0];
  if (const auto fill = fill_for_outsiders(array, described); fill && is_integer(described.type))
    described.nodata = fill;
  if (reads_times) variable.times = times_of_array(open_array, axes, name);
  Cube::Layout layout = layout_of_array(array, axes, variable.info.grid, variable.layers);
  layout.most_decoders = is_zarr(open_array) || open_chunks(open_array, file) ? thread_count() : 1;
  Grid& grid = variable.info.grid;
  if (layout.is_upside_down) grid = grid.resample(grid.size(), {0, 1.0 * grid.height}, {1, -1});

  const std::vector<std::string> labels =
      axes.band ? labels_on(*array.GetDimensions()[*axes.band]) : std::vector{array.GetName()};
  if (variables.size() + labels.size() > limits::bands)
    throw InputError("{} has more than the limit of {} bands", name, with_commas(limits::bands));
  for (int band = 0; band < std::ssize(labels); ++band) {
    const bool is_mere_number = labels[band].empty() || parse_number(labels[band]);
    variable.info.bands[0].name = is_mere_number ? fmt::format("{} {}", array.GetName(), band + 1) : labels[band];
    variable.values = std::make_shared<Cube>(
        layout,
        [file, full_name = array.GetFullName(), axes, band] { return open_array_decoder(file, full_name, axes, band); },
        cache);
    variable.info.block = variable.values->block();
    variables.push_back(variable);
  }
}

}  // namespace

bool is_cube_name(const std::string& path) {
  const CubeName name(path);
  const std::string ending = ending_of(name.file);
  if (!name.variable.empty() || ending == ".nc" || ending == ".nc4" || ending == ".zarr") return true;
  std::error_code missing;
  const auto holds = [&](const char* file) {
    return std::filesystem::exists(std::filesystem::path(name.file) / file, missing);
  };
  return ending.empty() && (holds(".zgroup") || holds("zarr.json"));
}

std::vector<CubeVariable> read_cube(const std::string& path, bool reads_times, const std::shared_ptr<CubeCache>& cache,
                                    Warnings& warnings) {
  const GdalErrors errors;
  const CubeName name(path);
  const auto turn = turn_with(name.file);
  std::vector<OpenArray> arrays;
  collect_arrays(open_root(name.file), 0, arrays);
  std::vector<std::pair<OpenArray, CubeAxes>> rasters;
  bool has_other_rasters = false;
  for (const OpenArray& open_array : arrays) {
    if (!name.variable.empty() && open_array.array->GetFullName() != name.variable) continue;
    const bool is_coordinate =
        std::set<std::string>{"lat", "lon", "latitude", "longitude"}.contains(casefold(open_array.array->GetName()));
    const std::optional<CubeAxes> axes = find_axes(*open_array.array);
    if (axes && !is_coordinate) rasters.emplace_back(open_array, *axes);
    has_other_rasters |= !axes && open_array.array->GetDimensionCount() > 2;
  }
  if (has_other_rasters) {
    throw InputError(
        "{} has a variable whose axes are not x, y, time and one of bands; name the variables to use, as in "
        "NETCDF:\"FILE\":NAME, or rename its axes",
        path);
  }
  const auto has_time = [](const auto& raster) { return raster.second.time.has_value(); };
  const bool is_series = std::ranges::any_of(rasters, has_time);
  const bool is_plain = rasters.size() == 1 && !is_series && ending_of(name.file) != ".zarr" &&
                        (!reads_times || times_of_array(rasters[0].first, rasters[0].second, path).empty());
  if (is_plain) return {};

  std::vector<CubeVariable> variables;
  for (const auto& raster : rasters) {
    if (is_series && !has_time(raster)) {
      warnings.add_reading("{} of {} has no time axis, and is left out; {} adds such a raster",
                           raster.first.array->GetName(), path, option("extra"));
    } else {
      add_variables(raster.first, raster.second, name.file, reads_times, cache, variables);
    }
  }
  return variables;
}

}  // namespace geo::io
