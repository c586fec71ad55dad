// A composite that is made from raw blocks, on any device, is the one that reading each acquisition through GDAL gives.

#include <cpl_string.h>
#include <gdal.h>

#include <filesystem>
#include <fstream>
#include <numeric>

#include "geo/core/parallel.hpp"
#include "geo/io/gdal.hpp"
#include "geo/jobs/scenes/open_scene.hpp"
#include "geo/platform/files.hpp"
#include "geo/samples/run_sums.hpp"
#include "support.hpp"

namespace geo::test {
namespace {

/// The means and deviations of three parcels that overlap, the last of which is the whole tile.
std::vector<float> describe_stripes(const Tile& tile) {
  const Window& window = tile.window;
  std::vector<geo::Run> runs;
  for (int row = window.row; row < window.end_row(); ++row) {
    runs.push_back({row, window.col, window.col + window.width / 2, row % 2});
    runs.push_back({row, window.col, window.end_col(), 2});
  }
  RunSums sums(runs, 3, tile.bands.size(), true);
  sums.add(tile);
  std::vector<float> values(std::size_t{3} * sums.columns());
  for (std::size_t parcel = 0; parcel < 3; ++parcel) {
    if (sums.pixels(parcel) > 0) sums.describe(parcel, &values[parcel * sums.columns()]);
  }
  return values;
}

void expect_near(const std::vector<float>& found, const std::vector<float>& expected) {
  for (std::size_t i = 0; i < expected.size(); ++i)
    ASSERT_NEAR(found[i], expected[i], 1e-6 * std::abs(expected[i])) << i;
}

using Words = std::vector<std::string>;

constexpr int side_metres = 1980;

struct FileForm {
  GDALDataType type = GDT_UInt16;
  int bands = 1;
  int metres = 10;
  int shift_metres = 0;  ///< to the east and the south
  Words options;
  std::optional<double> nodata;
};

class SeriesBlocks : public OnEachDevice {
 protected:
  void SetUp() override {
    OnEachDevice::SetUp();
    folder_ = platform::make_private_folder(std::filesystem::temp_directory_path() / "series");
  }
  void TearDown() override {
    std::filesystem::remove_all(folder_);
    OnEachDevice::TearDown();
  }

  int draw(int count) { return static_cast<int>(random_() % count); }
  template <class T>
  T one_of(std::vector<T> choices) {
    return choices[draw(static_cast<int>(choices.size()))];
  }

  Words tiff_options() {
    Words options = one_of<Words>({{"TILED=YES", "BLOCKXSIZE=16", "BLOCKYSIZE=16"},
                                   {"TILED=YES", "BLOCKXSIZE=48", "BLOCKYSIZE=32"},
                                   {"BLOCKYSIZE=7"}});
    options.push_back(
        one_of<std::string>({"COMPRESS=DEFLATE", "COMPRESS=DEFLATE", "COMPRESS=DEFLATE", "COMPRESS=LZW"}));
    options.push_back(one_of<std::string>({"PREDICTOR=1", "PREDICTOR=2", "PREDICTOR=2"}));
    options.push_back(one_of<std::string>({"INTERLEAVE=BAND", "INTERLEAVE=PIXEL"}));
    options.push_back(one_of<std::string>({"SPARSE_OK=YES", "ENDIANNESS=BIG", "BIGTIFF=YES", "ZLEVEL=1"}));
    return options;
  }

  /// `value` gets a pixel's place in metres.
  std::string write(const std::string& name, const FileForm& form, const std::function<int(int, int)>& value) {
    const io::GdalErrors errors;
    const int side = side_metres / form.metres;
    const io::Dataset memory(GDALCreate(GDALGetDriverByName("MEM"), "", side, side, form.bands, form.type, nullptr));
    const double metres = form.metres;
    double transform[] = {500'000.0 + form.shift_metres, metres, 0, 5'600'000.0 - form.shift_metres, 0, -metres};
    GDALSetGeoTransform(memory.get(), transform);
    GDALSetProjection(memory.get(), "EPSG:32631");
    for (int number = 1; number <= form.bands; ++number) {
      std::vector<int> values;
      for (const Window& pixel : cut({0, 0, side, side}, {1, 1}))
        values.push_back(value(pixel.col * form.metres, pixel.row * form.metres));
      GDALRasterBandH band = GDALGetRasterBand(memory.get(), number);
      EXPECT_EQ(GDALRasterIO(band, GF_Write, 0, 0, side, side, values.data(), side, side, GDT_Int32, 0, 0), CE_None);
      GDALSetDescription(band, form.bands > 1 ? Words{"red", "nir"}[number - 1].c_str() : "");
      if (form.nodata) GDALSetRasterNoDataValue(band, *form.nodata);
    }
    const std::filesystem::path path = folder_ / name;
    std::filesystem::create_directories(path.parent_path());
    CPLStringList options;
    for (const std::string& option : form.options) options.AddString(option.c_str());
    GDALDriverH driver = GDALGetDriverByName(name.ends_with(".jp2") ? "JP2OpenJPEG" : "GTiff");
    EXPECT_TRUE(
        io::Dataset(GDALCreateCopy(driver, path.c_str(), memory.get(), FALSE, options.List(), nullptr, nullptr)));
    return path.string();
  }

  /// Sentinel-2's band files, with clouds that hide whole blocks, and an edge of the swath.
  Words write_products(bool as_jpeg_2000) {
    Words folders;
    for (const std::string date : {"20180105", "20180120", "20180305", "20180310", "20180315", "20180520"}) {
      const int cloud_start = draw(side_metres);
      const int swath_edge = draw(side_metres / 2);
      const int shift = one_of<int>({0, 0, 60, 310});
      for (const auto& [layer, metres] :
           std::map<std::string, int>{{"B04", 10}, {"B08", 10}, {"B11", 20}, {"B09", 60}, {"SCL", 20}}) {
        const bool is_mask = layer == "SCL";
        const auto value = [&](int x, int y) {
          if (is_mask) return y > cloud_start && y < cloud_start + 700 ? 9 : one_of<int>({4, 4, 4, 4, 5, 6, 3, 0});
          return x < swath_edge || draw(200) == 0 ? 0 : 1 + draw(4000);
        };
        const Words of_jpeg_2000{"REVERSIBLE=YES", "QUALITY=100",   "BLOCKXSIZE=32",
                                 "BLOCKYSIZE=32",  "RESOLUTIONS=3", is_mask ? "NBITS=8" : "NBITS=15"};
        write(fmt::format("{0}/T31UDS_{0}T105031_{1}_{2}m.{3}", date, layer, metres, as_jpeg_2000 ? "jp2" : "tif"),
              {is_mask ? GDT_Byte : GDT_UInt16, 1, metres, shift, as_jpeg_2000 ? of_jpeg_2000 : tiff_options()}, value);
      }
      folders.push_back((folder_ / date).string());
    }
    return folders;
  }

  /// Two bands in a file, with fills that are not declared. The last date has two tiles that overlap.
  Words write_stacks() {
    Words files;
    const GDALDataType type = one_of<GDALDataType>({GDT_Byte, GDT_UInt16, GDT_UInt16, GDT_Int16, GDT_Float32});
    const std::optional<double> nodata = type == GDT_Int16 || draw(2) == 0 ? std::optional(7.0) : std::nullopt;
    for (const std::string name : {"20180105", "20180120", "20180305", "20180520_west", "20180520_east"}) {
      const int fill = one_of<int>({0, type == GDT_Int16 ? -9999 : 65535});
      const auto value = [&](int x, int y) { return x < 400 && y < 700 ? fill : 1 + draw(250); };
      files.push_back(
          write(name + ".tif", {type, 2, 10, name.ends_with("east") ? 1500 : 0, tiff_options(), nodata}, value));
    }
    return files;
  }

  jobs::SceneSpec random_spec(Words files) {
    jobs::SceneSpec spec{.files = std::move(files), .gaps = one_of<Gaps>({Gaps::keep, Gaps::hide_pixel})};
    spec.recipe = {
        .period = one_of<std::string>({"month", "month", "all"}),
        .statistics = one_of<Words>({{"median"}, {"p30", "count", "max"}, {"mean", "stddev", "first", "last"}}),
        .fill = one_of<std::string>({"", "", spec.gaps == Gaps::keep ? "none" : ""}),
        .indices = one_of<Words>({{}, {"ndvi"}, {"a=sqrt(abs(nir-red))/min(red,0.2)^2"}, {"b=log(nir)"}}),
        .resolution = one_of<std::string>({"", "", "20", "7"})};
    spec.reading.mask.buffer = one_of<int>({0, 0, 2});
    return spec;
  }

  /// The bits of the valid pixels, and all else that reading finds out.
  static std::string outcome(const jobs::SceneSpec& spec, EngineOptions options, Size window_size,
                             bool stays_on_device) {
    options.gpu = &gpu::driver;
    options.threads = 3;
    Engine engine(options);
    std::string found;
    jobs::execute(engine, [&] {
      jobs::Job job(engine, "composite", {}, {});
      const jobs::OpenScene scene = jobs::open_scene(job, spec);
      const Window whole = scene.info().grid.window();
      // With a halo and a limit, the acquisitions are read as sources.
      scene.prepare_pass(job, whole, options.megabytes.has_value());
      EXPECT_EQ(scene.series->device().name(), options.device);
      const auto resident = stays_on_device ? scene.resident() : nullptr;
      Tile result(whole, types_of(scene.info().bands));
      const std::vector<Window> windows = cut(whole, window_size);
      parallel_each(windows.size(), [&](std::size_t i) {
        Tile tile = (resident ? *resident : *scene.raster).read(windows[i]);
        std::vector<std::uint32_t> pixels(tile.valid.size());
        std::iota(pixels.begin(), pixels.end(), 0);
        const std::vector<float> of_parcels = describe_stripes(tile);
        tile.bands = pick(tile, pixels);
        if (stays_on_device) expect_near(of_parcels, describe_stripes(tile));
        paste(tile, result);
      });
      for (std::size_t pixel = 0; pixel < result.valid.size(); ++pixel) {
        found += static_cast<char>(result.valid[pixel]);
        if (!result.valid[pixel]) continue;
        for (const Plane& band : result.bands)
          found.append(reinterpret_cast<const char*>(band.as<float>() + pixel), sizeof(float));
      }
      EXPECT_GT(std::ranges::count(result.valid, 1), 0);
      Warnings warnings;
      scene.raster->report(warnings);
      found += join(warnings.readings());
      for (const auto& period : scene.series->summary().periods) found += std::to_string(period.gap_share.value_or(-1));
    });
    return found;
  }

  static EngineOptions this_device() { return {.device = on_gpu() ? "gpu" : "cpu"}; }

  void expect_same_composite(const jobs::SceneSpec& spec) {
    const std::string expected = outcome(spec, {.device = "cpu", .megabytes = 4000}, {1000, 1000}, false);
    EXPECT_TRUE(outcome(spec, this_device(), {1000, 1000}, false) == expected);
    EXPECT_TRUE(outcome(spec, this_device(), {40 + draw(100), 40 + draw(100)}, true) == expected);
  }

  /// Fewer on each of the CPU's instruction sets, which have other seeds.
  int trials() {
    random_.seed(std::hash<std::string>()(GetParam()));
    return on_gpu() ? 12 : 3;
  }

  std::filesystem::path folder_;
  std::mt19937 random_;
};

TEST_P(SeriesBlocks, ProductsInGeoTiff) {
  for (int trial = trials(); trial > 0; --trial) {
    SCOPED_TRACE(trial);
    expect_same_composite(random_spec(write_products(false)));
  }
}

TEST_P(SeriesBlocks, ProductsInJpeg2000) { expect_same_composite(random_spec(write_products(true))); }

TEST_P(SeriesBlocks, StacksWithFills) {
  for (int trial = trials(); trial > 0; --trial) {
    SCOPED_TRACE(trial);
    expect_same_composite(random_spec(write_stacks()));
  }
}

TEST_P(SeriesBlocks, ADamagedBlockIsReportedWithItsFile) {
  const FileForm form{.options = {"TILED=YES", "BLOCKXSIZE=32", "BLOCKYSIZE=32", "COMPRESS=DEFLATE", "PREDICTOR=2"}};
  for (int trial = trials(); trial > 0; --trial) {
    Words files;
    for (const std::string date : {"20180105", "20180205"})
      files.push_back(write(date + ".tif", form, [&](int, int) { return 1000 + draw(250); }));
    const std::uintmax_t end =
        io::block_end(GDALGetRasterBand(io::open_dataset(files[1], GDAL_OF_RASTER).get(), 1), 3, 5);
    std::fstream file(files[1], std::ios::in | std::ios::out | std::ios::binary);
    file.seekp(static_cast<std::streamoff>(end - 20 - draw(1200))).write("damage!!", 8).flush();
    try {
      outcome({.files = files, .recipe = {.period = "month"}}, this_device(), {1000, 1000}, false);
      ADD_FAILURE() << trial;
    } catch (const UnreadableError& error) {
      EXPECT_NE(std::string(error.what()).find("20180205.tif is truncated or damaged"), std::string::npos)
          << error.what();
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Devices, SeriesBlocks, all_devices(), device_suffix);

}  // namespace
}  // namespace geo::test
