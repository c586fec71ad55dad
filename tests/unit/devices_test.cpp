#include "geo/engine/devices.hpp"

#include <gtest/gtest.h>

#include "geo/engine/engine.hpp"

namespace geo {
namespace {

constexpr double long_job = 1e6;

std::unique_ptr<Backend> refuse(int /*index*/) { throw DeviceError("the driver is too old"); }

TEST(Devices, AGpuThatIsThereButUnusableIsNamed) {
  const GpuDriver broken{[] { return GpuInventory{.is_unusable = true}; }, refuse};
  const GpuDriver absent{[] { return GpuInventory(); }, refuse};
  Warnings warnings;
  EXPECT_EQ(Devices("auto", 1, &absent).choose(long_job, warnings).name(), "cpu");
  EXPECT_TRUE(warnings.texts().empty());
  EXPECT_EQ(Devices("auto", 1, &broken).choose(long_job, warnings).name(), "cpu");
  EXPECT_TRUE(warnings.texts().at(0).ends_with("the driver is too old"));
  EXPECT_THROW(Devices("gpu", 1, &broken).choose(long_job, warnings), DeviceError);
}

TEST(Devices, WorkThatTheGpuFailsRunsAgainUnlessTheGpuWasAskedFor) {
  const GpuDriver driver{[] { return GpuInventory(); }, refuse};
  int runs = 0;
  const auto work = [&] {
    if (++runs % 2 == 1) throw DeviceError("out of memory");
  };
  Engine automatic({.gpu = &driver});
  automatic.execute(work);
  EXPECT_EQ(runs, 2);
  EXPECT_TRUE(automatic.devices().has_given_up());
  EXPECT_TRUE(automatic.warnings().texts().at(0).ends_with("out of memory"));
  EXPECT_THROW(Engine({.device = "gpu", .gpu = &driver}).execute(work), DeviceError);
}

}  // namespace
}  // namespace geo
