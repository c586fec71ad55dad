#include <thread>

#include "geo/core/cancel.hpp"
#include "geo/core/error.hpp"
#include "geo/core/parallel.hpp"
#include "geo/pipeline/cloud_count.hpp"
#include "geo/pipeline/run.hpp"
#include "geo/pipeline/scan.hpp"
#include "support.hpp"

namespace geo::test {
namespace {

/// Hands its input on, and fails on the tile that starts at `failing_row`.
class Copy final : public Kernel {
 public:
  explicit Copy(int failing_row = -1) : failing_row_(failing_row) {}

  TileNeeds needs() const override { return {.bytes_per_pixel = 40}; }
  Tile run(const Tile& input, const Window& output) const override {
    if (output.row == failing_row_) throw DeviceError("planted");
    return crop(input, output);
  }

 private:
  int failing_row_;
};

RasterInfo scene_of(Size size, Size block, int bands) {
  return {"scene", {size.width, size.height}, std::vector<Band>(bands), block};
}

TEST(Pipeline, WritesEveryTileInOrder) {
  const MemorySource source(random_tile({101, 73}, {PixelType::uint16}, 1000, 5, 1));
  for (const int threads : {1, 2, 7}) {
    const TilePlan plan{{3, 5, 90, 61}, {7, 4}};
    std::size_t next = 0;
    std::size_t pixels = 0;
    const auto allowed = set_process_threads(threads);
    with_threads(threads, [&] {
      run_tiles(source, Copy(), plan, [&](const Tile& tile) {
        EXPECT_TRUE(same_pixels(tile, source.read(plan[next++])));
        pixels += tile.window.pixels();
      });
    });
    EXPECT_EQ(pixels, plan.region.pixels());
  }
}

TEST(Pipeline, PassesAKernelsFailureOn) {
  const MemorySource source(random_tile({20, 200}, {PixelType::uint8}, 9, 0, 1));
  const auto write = [](const Tile& tile) { EXPECT_LT(tile.window.row, 100); };
  EXPECT_THROW(run_tiles(source, Copy(100), {source.whole().window, {20, 2}}, write), DeviceError);
}

TEST(Pipeline, CancellingOneRunLeavesAnotherGoing) {
  const MemorySource source(random_tile({20, 2000}, {PixelType::uint8}, 9, 0, 1));
  const auto rows_written = [&](int cancelling_row) {
    CancelFlag flag = false;
    const CancelScope scope(&flag);
    int rows = 0;
    try {
      run_tiles(source, Copy(), {source.whole().window, {20, 1}},
                [&](const Tile&) { flag = ++rows >= cancelling_row; });
    } catch (const Cancelled&) {
      EXPECT_TRUE(flag);
    }
    return rows;
  };
  std::jthread other([&] { EXPECT_EQ(rows_written(9999), 2000); });
  for (int round = 0; round < 50; ++round) EXPECT_LE(rows_written(10), 10 + tiles_in_flight);
}

TEST(Scan, VisitsEveryPixelOnceWithinTheBudgetOrSaysWhatItNeeds) {
  std::mt19937 random(5);
  for (int round = 0; round < 50; ++round) {
    const Size size{static_cast<int>(1 + random() % 900), static_cast<int>(1 + random() % 900)};
    const RasterInfo raster = scene_of(size, round % 2 == 0 ? Size{256, 256} : Size{size.width, 3}, 1);
    const Scan pass{.raster = raster, .scratch_bytes_per_pixel = 500};
    Budget budget = make_budget(2, 1 + random() % 40, {});
    try {
      budget.require(pass.bytes());
    } catch (const UsageError& error) {
      EXPECT_THROW(scan(pass, budget, [](const Window&) {}), UsageError);
      budget = make_budget(2, std::stoi(std::string(error.what()).substr(std::strlen("this job needs --memory "))), {});
    }
    std::vector<int> visits(raster.grid.window().pixels());
    scan(pass, budget, [&](const Window& window) {
      EXPECT_LE(window.pixels() * 500, budget.bytes);
      for (int row = window.row; row < window.end_row(); ++row) {
        for (int col = window.col; col < window.end_col(); ++col) ++visits[raster.grid.window().offset(col, row)];
      }
    });
    EXPECT_EQ(std::ranges::count(visits, 1), std::ssize(visits));
  }
}

TEST(Plan, KeepsToTheSourcesBlocks) {
  for (const Size block : {Size{256, 256}, {512, 512}, {1024, 1024}}) {
    const RasterInfo scene = scene_of({10980, 10980}, block, 10);
    const Size tile = plan_tiles({scene, scene.grid.window(), Copy(), 1}, make_budget(2, 1024, {})).tile;
    EXPECT_TRUE(tile.width == 10980 || tile.width % block.width == 0);
    EXPECT_EQ(tile.height % block.height, 0);
  }
}

TEST(Plan, ReadsWholeRowsOfAStripedFile) {
  const RasterInfo scene = scene_of({30000, 9000}, {30000, 1}, 7);
  for (const std::size_t megabytes : {64, 256, 2048}) {
    EXPECT_EQ(plan_tiles({scene, scene.grid.window(), Copy(), 1}, make_budget(2, megabytes, {})).tile.width, 30000);
  }
}

TEST(Plan, TilesInFlightFitTheBudget) {
  std::mt19937 random(3);
  const auto up_to = [&](unsigned most) { return static_cast<int>(1 + random() % most); };
  for (int round = 0; round < 200; ++round) {
    const Size size{up_to(100'000), up_to(100'000)};
    const RasterInfo scene = scene_of(size, round % 2 == 0 ? Size{256, 256} : Size{size.width, 1}, up_to(30));
    const Budget budget = make_budget(2, 200 + up_to(1000), {});
    const TilePlan plan = plan_tiles({scene, scene.grid.window(), Copy(), 1}, budget);
    EXPECT_LE(plan[0].pixels() * (pixel_bytes(scene.bands) + 40) * std::min<std::size_t>(plan.count(), tiles_in_flight),
              budget.bytes);
  }
}

TEST(CloudCount, CountsTilesOfAnySize) {
  std::mt19937 random(5);
  for (const std::size_t pixels : {0, 1, 32'768, 65'537, 300'001}) {
    Tile tile;
    tile.sky = Buffer<Sky>(pixels);
    for (Sky& sky : tile.sky) sky = random() % 4 > 0 ? Sky::clear : static_cast<Sky>(random() % 3);
    CloudCount count;
    count.add(tile);
    EXPECT_EQ(count.clear, std::ranges::count(tile.sky, Sky::clear));
    EXPECT_EQ(count.cloud, std::ranges::count(tile.sky, Sky::cloud));
  }
}

}  // namespace
}  // namespace geo::test
