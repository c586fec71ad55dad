#pragma once

#include <future>
#include <mutex>

#include "geo/core/backend.hpp"
#include "geo/core/error.hpp"

namespace geo {

/// Decides where work runs, and starts the GPU while the input is still being read. Work is measured in the seconds
/// that one core would take, which need only be right within a factor of two.
class Devices {
 public:
  /// `wanted` is "auto", "cpu", "gpu" or "gpu:N". Without a `driver` there is only the CPU.
  Devices(const std::string& wanted, int threads, const GpuDriver* driver);

  /// Starts the GPU in the background if such work would go there.
  void anticipate(double core_seconds);
  /// The back end for such work, ready to use.
  const Backend& choose(double core_seconds, Warnings& warnings);
  /// Sends all later work to the CPU, with a warning, unless the user insists on the GPU. Returns whether it does.
  bool give_up_gpu(const DeviceError& why, Warnings& warnings);
  bool has_given_up() const { return given_up_; }
  /// A `DeviceError` if the user asked for a GPU that cannot be used.
  void confirm() const;
  bool insists_on_gpu() const { return mode_ == Mode::gpu; }
  GpuInventory inventory() const;
  GpuDecoders decoders() const { return driver_ && driver_->decoders ? driver_->decoders() : GpuDecoders(); }

 private:
  enum class Mode { automatic, cpu, gpu };

  Mode mode_ = Mode::automatic;
  std::atomic<bool> given_up_ = false;
  int index_ = 0;
  int threads_;
  const GpuDriver* driver_;
  std::mutex mutex_;
  std::shared_future<std::unique_ptr<Backend>> started_;
};

}  // namespace geo
