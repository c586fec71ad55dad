#pragma once

#include <cstddef>
#include <limits>
#include <optional>

namespace geo {

/// What a stage allocates with its smallest windows, and with the smallest that are nearly as quick as the best. A job
/// is refused for want of the first, and is then advised the second.
struct WorkingBytes {
  std::size_t least = 0;
  std::size_t at_pace = least;
};

/// The memory that a job may use, the model not counted. By default there is no limit.
struct Budget {
  std::size_t bytes = std::numeric_limits<std::size_t>::max();
  std::size_t most_bytes = bytes;  ///< what it may take if `bytes` is too little for even its smallest tiles
  std::optional<int> tile;         ///< the side that the user asked for
  bool is_limit = false;           ///< the user gave it, so a job that cannot keep to it is refused
  std::size_t held = 0;            ///< what the job keeps meanwhile, such as its samples
  int shares = 1;                  ///< how many jobs have such a budget at once

  /// The part that is left to the cache of decoded blocks.
  std::size_t cache_bytes() const { return bytes / 8; }

  /// What a job may take beside `bytes` if that spares decoding twice.
  std::size_t spare_bytes() const { return is_limit ? 0 : most_bytes / 2; }

  /// The `bytes` that a stage needs if it allocates so much, with what is held and with the cache.
  std::size_t needed_for(std::size_t working_bytes) const;

  Budget holding(std::size_t more) const;
  Budget shared_by(int jobs) const;

  /// For a first look at the input, whose purpose is to find out what the job needs.
  Budget without_refusal() const;

  /// A `UsageError` that says what the job needs, unless such a stage is within the user's limit.
  void require(const WorkingBytes& stage) const;
  [[noreturn]] void refuse(std::size_t needed) const;
};

/// Fits this machine's memory, its cgroup and `threads`, unless the user gives `megabytes`.
Budget make_budget(int threads, std::optional<std::size_t> megabytes, std::optional<int> tile);

/// The cores that this process may use, by its affinity and its cgroup.
int available_threads();

}  // namespace geo
