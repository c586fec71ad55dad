#include "devices.hpp"

#include <cmath>

#include "cuda/gpu.hpp"
#include "geo/core/error.hpp"
#include "geo/core/text.hpp"
#include "geo/learn/cpu_backend.hpp"

namespace landsift {
namespace {

/// Starting and stopping CUDA takes about this long, so the CPU wins any shorter job.
constexpr double gpu_overhead_seconds = 0.19;

}  // namespace

Devices::Devices(const std::string& wanted, int threads) : threads_(threads) {
  const std::string name = geo::casefold(wanted);
  const bool numbered = name.starts_with("gpu:") && name.size() > 4 && name.size() < 8 &&
                        name.find_first_not_of("0123456789", 4) == std::string::npos;
  if (name == "cpu") {
    mode_ = Mode::cpu;
  } else if (name == "gpu" || numbered) {
    mode_ = Mode::gpu;
    index_ = numbered ? std::stoi(name.substr(4)) : 0;
    anticipate(0);
  } else if (name != "auto") {
    throw geo::UsageError("--device takes auto, cpu, gpu or gpu:N, not '{}'", wanted);
  }
}

void Devices::anticipate(double core_seconds) {
  const bool pays = mode_ == Mode::automatic && core_seconds / threads_ > gpu_overhead_seconds;
  if (!started_.valid() && (pays || mode_ == Mode::gpu))
    started_ = std::async(std::launch::async, geo::gpu::open, index_);
}

const geo::Backend& Devices::choose(double core_seconds) {
  anticipate(core_seconds);
  if (!started_.valid()) return geo::cpu::backend();
  try {
    return *started_.get();
  } catch (const geo::DeviceError&) {
    if (mode_ == Mode::gpu) throw;
    return geo::cpu::backend();
  }
}

void Devices::confirm() const {
  if (mode_ == Mode::gpu) started_.get();
}

}  // namespace landsift
