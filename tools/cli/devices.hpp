#pragma once

#include <future>
#include <string>

#include "costs.hpp"
#include "geo/core/backend.hpp"

namespace landsift {

/// Decides where a job runs, and starts the GPU while the input is still being read.
class Devices {
 public:
  /// `wanted` is the value of `--device`.
  Devices(const std::string& wanted, int threads);

  /// Starts the GPU in the background if work that takes this many core-seconds on the CPU would go there.
  void anticipate(double core_seconds);

  /// The back end for such work, ready to use.
  const geo::Backend& choose(double core_seconds);

  /// A `DeviceError` if the user asked for a GPU that cannot be used.
  void confirm() const;

  bool insists_on_gpu() const { return mode_ == Mode::gpu; }

 private:
  enum class Mode { automatic, cpu, gpu };

  Mode mode_ = Mode::automatic;
  int index_ = 0;
  int threads_;
  std::shared_future<std::unique_ptr<geo::Backend>> started_;
};

}  // namespace landsift
