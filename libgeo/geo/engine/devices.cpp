#include "geo/engine/devices.hpp"

#include "geo/core/error.hpp"
#include "geo/core/text.hpp"
#include "geo/engine/cpu_backend.hpp"

namespace geo {
namespace {

/// Starting and stopping CUDA takes about this long, so the CPU wins any shorter job.
constexpr double gpu_overhead_seconds = 0.19;
constexpr const char* no_driver = "this program has no GPU back end";

}  // namespace

Devices::Devices(const std::string& wanted, int threads, const GpuDriver* driver) : threads_(threads), driver_(driver) {
  const std::string name = casefold(wanted);
  const bool numbered = name.starts_with("gpu:") && name.size() > 4 && name.size() < 8 &&
                        name.find_first_not_of("0123456789", 4) == std::string::npos;
  if (name == "gpu" || numbered) {
    if (!driver) throw DeviceError("no usable GPU: {}", no_driver);
    mode_ = Mode::gpu;
    index_ = numbered ? std::stoi(name.substr(4)) : 0;
    anticipate(0);
  } else if (name != "auto" && name != "cpu") {
    throw UsageError("{} takes auto, cpu, gpu or gpu:N, not '{}'", option("device"), wanted);
  } else if (name == "cpu" || !driver) {
    mode_ = Mode::cpu;
  }
}

void Devices::anticipate(double core_seconds) {
  const bool pays = mode_ == Mode::automatic && core_seconds / threads_ > gpu_overhead_seconds;
  const std::scoped_lock lock(mutex_);
  if (!started_.valid() && (pays || mode_ == Mode::gpu))
    started_ = std::async(std::launch::async, driver_->open, index_);
}

const Backend& Devices::choose(double core_seconds, Warnings& warnings) {
  anticipate(core_seconds);
  if (!started_.valid() || given_up_) return cpu::backend();
  try {
    return *started_.get();
  } catch (const DeviceError& error) {
    if (mode_ == Mode::gpu) throw;
    if (const GpuInventory found = inventory(); found.is_unusable || !found.devices.empty())
      give_up_gpu(error, warnings);
    return cpu::backend();
  }
}

bool Devices::give_up_gpu(const DeviceError& why, Warnings& warnings) {
  if (mode_ == Mode::gpu) return false;
  given_up_ = true;
  warnings.add_about_run("the CPU does the work, since the GPU cannot: {}", why.what());
  return true;
}

void Devices::confirm() const {
  if (mode_ == Mode::gpu) started_.get();
}

GpuInventory Devices::inventory() const { return driver_ ? driver_->inventory() : GpuInventory{.why_none = no_driver}; }

}  // namespace geo
