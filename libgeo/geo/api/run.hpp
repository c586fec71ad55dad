#pragma once

// An installed header: what it declares stays in every later release, and its struct does not grow.

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

namespace geo::api {

/// How a job runs. Only the seed can change its result.
struct Run {
  std::string device = "auto";  ///< or "cpu", "gpu" or "gpu:N"
  int threads = 0;              ///< 0: all that the process may use
  std::size_t memory_mb = 0;    ///< 0: to fit the machine
  std::uint64_t seed = 0;
  bool overwrite = false;  ///< replace outputs that exist
  /// Once this is set, the job stops, writes nothing and throws.
  const std::atomic<bool>* cancel = nullptr;
  /// Is told the name of a stage and its share done, from 0 to 1, by one of the job's threads at a time.
  std::function<void(const std::string&, double)> progress = nullptr;
};

}  // namespace geo::api
