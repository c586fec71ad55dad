// The installed library, through its public headers.

#include <filesystem>
#include <future>
#include <latch>

#include "geo/api/maps.hpp"
#include "geo/io/labels.hpp"
#include "geo/io/library.hpp"
#include "geo/io/output/raster_writer.hpp"
#include "support.hpp"

namespace geo::test {
namespace {

namespace fs = std::filesystem;

constexpr Size size{300, 200};
constexpr int levels = 120;
constexpr int class_width = 40;

/// A scene of one band, whose value decides the class. The labels cover its top half, and the truth all of it.
class Library : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "gpu") GEO_REQUIRE_GPU();
    folder_ = fs::temp_directory_path() / "landsift-test-XXXXXX";
    ASSERT_TRUE(mkdtemp(folder_.data()));
    Tile tile = random_tile(size, {PixelType::uint8}, levels, 0, 1);
    write("scene.tif", tile, {});
    for (std::uint8_t& value : tile.bands[0].bytes()) value = 1 + value / class_width;
    truth_.assign(tile.bands[0].bytes().begin(), tile.bands[0].bytes().end());
    write("truth.tif", tile, 0);
    std::fill(tile.valid.begin() + size.width * size.height / 2, tile.valid.end(), 0);
    write("labels.tif", tile, 0);
  }
  void TearDown() override {
    if (!folder_.empty()) fs::remove_all(folder_);
  }

  std::string path(const std::string& name) const { return folder_ + '/' + name; }
  api::Scene scene() const { return {{path("scene.tif")}}; }
  void train(const api::Training& training = {}) const {
    api::train(scene(), {path("labels.tif")}, path("m.model"), training);
  }
  std::size_t file_count() const { return std::distance(fs::directory_iterator(folder_), {}); }
  const std::vector<std::uint8_t>& truth() const { return truth_; }

  std::vector<std::uint8_t> pixels_of(const std::string& name) const {
    Warnings warnings;
    const Tile tile = io::open_map(path(name), {}, warnings)->read({0, 0, size.width, size.height});
    return {tile.bands[0].bytes().begin(), tile.bands[0].bytes().end()};
  }

 private:
  void write(const std::string& name, const Tile& tile, std::optional<double> nodata) const {
    const io::GdalSettings settings;
    io::RasterWriter writer(path(name), {{size.width, size.height}, tile.window, {{.nodata = nodata}}}, {});
    writer.write(tile);
    writer.finish();
  }

  std::string folder_;
  std::vector<std::uint8_t> truth_;
};

TEST_P(Library, TrainsClassifiesAndAssesses) {
  train({.options = {{"k", "3"}}});
  const api::Summary summary = api::classify(scene(), path("m.model"), path("map.tif"), {GetParam()});
  EXPECT_EQ(summary.device, GetParam());
  EXPECT_EQ(pixels_of("map.tif"), truth());
  ASSERT_EQ(summary.classes.size(), 3U);
  for (const api::ClassSummary& cover : summary.classes) EXPECT_EQ(cover.pixels, std::ranges::count(truth(), cover.id));

  const api::Accuracy accuracy = api::assess(path("map.tif"), {path("truth.tif")}, {path("report.html")});
  EXPECT_EQ(accuracy.overall, 1);
  ASSERT_EQ(accuracy.warnings.size(), 1U);
  EXPECT_NE(accuracy.warnings[0].find("training data"), std::string::npos);
  EXPECT_TRUE(fs::exists(path("report.html")));
}

TEST_P(Library, CancellingOneOfTwoJobsLeavesTheOtherWhole) {
  train();
  const std::size_t before = file_count();
  std::latch both_running(2);
  std::atomic<bool> cancel = false;
  const std::atomic<bool> never = false;
  const auto start = [&](const std::string& map, const std::atomic<bool>* flag) {
    const auto progress = [&](const std::string& /*task*/, double share) {
      if (share < 1) return;
      both_running.arrive_and_wait();
      cancel = true;
    };
    const api::Run run{.device = GetParam(), .threads = 1, .cancel = flag, .progress = progress};
    return std::async(std::launch::async, api::classify, scene(), path("m.model"), path(map), run);
  };
  auto stopped = start("stopped.tif", &cancel);
  auto whole = start("whole.tif", &never);
  EXPECT_THROW(stopped.get(), std::exception);
  whole.get();
  EXPECT_EQ(pixels_of("whole.tif"), truth());
  EXPECT_EQ(file_count(), before + 3);  // the one map and its two sidecars
}

TEST_P(Library, RefusesWrongCallsAndWritesNothing) {
  const std::size_t before = file_count();
  for (const api::Training& wrong : std::vector<api::Training>{{"guess"},
                                                               {.options = {{"k", "0"}}},
                                                               {.options = {{"trees", "9"}}},
                                                               {.denoise = 4},
                                                               {.context = {3, 5, 7, 9, 11}},
                                                               {.max_samples = 0}})
    EXPECT_THROW(train(wrong), std::runtime_error);
  EXPECT_THROW(api::train({}, {path("labels.tif")}, path("m.model")), std::runtime_error);
  EXPECT_THROW(api::train(scene(), {path("labels.tif")}, ""), std::runtime_error);
  EXPECT_THROW(api::train(scene(), {path("labels.tif")}, path("scene.tif"), {}, {.overwrite = true}),
               std::runtime_error);
  EXPECT_THROW(api::classify(scene(), path("none.model"), path("map.tif"), {GetParam()}), std::runtime_error);
  EXPECT_EQ(file_count(), before);
}

INSTANTIATE_TEST_SUITE_P(Devices, Library, testing::Values("cpu", "gpu"), device_suffix);

}  // namespace
}  // namespace geo::test
