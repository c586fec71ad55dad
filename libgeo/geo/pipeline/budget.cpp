#include "geo/pipeline/budget.hpp"

#include <tbb/info.h>

#include <algorithm>
#include <cmath>

#include "geo/core/error.hpp"
#include "geo/platform/quotas.hpp"

namespace geo {
namespace {

constexpr std::size_t megabyte = 1 << 20;

/// By default each thread has this much, for no fewer and no more threads than these.
constexpr std::size_t bytes_per_thread = 128 * megabyte;
constexpr int fewest_threads = 5;
constexpr int most_threads = 16;

/// So much of what a job holds passes as part of the program, so that small jobs run within any limit.
constexpr std::size_t uncounted_bytes = 24 * megabyte;

}  // namespace

std::size_t Budget::needed_for(std::size_t working_bytes) const {
  const std::size_t counted = is_limit ? held - std::min(held, uncounted_bytes / shares) : 0;
  return (working_bytes + counted) / 7 * 8;  // the cache has an eighth
}

Budget Budget::holding(std::size_t more) const {
  Budget rest = *this;
  rest.held += more;
  return rest;
}

Budget Budget::shared_by(int jobs) const {
  return {bytes / jobs, most_bytes / jobs, tile, is_limit, held / jobs, shares * jobs};
}

Budget Budget::without_refusal() const {
  Budget lenient = *this;
  lenient.most_bytes = std::numeric_limits<std::size_t>::max();
  return lenient;
}

void Budget::require(const WorkingBytes& stage) const {
  if (is_limit && needed_for(stage.least) > most_bytes) refuse(needed_for(stage.at_pace));
}

void Budget::refuse(std::size_t needed) const {
  throw UsageError("this job needs {} or more{}", option("memory", needed * shares / megabyte + 1),
                   tile ? fmt::format(", or a smaller {}", option("tile")) : "");
}

int available_threads() {
  return static_cast<int>(std::min<double>(tbb::info::default_concurrency(), std::ceil(platform::core_quota())));
}

Budget make_budget(int threads, std::optional<std::size_t> megabytes, std::optional<int> tile) {
  if (megabytes) return {*megabytes * megabyte, *megabytes * megabyte, tile, true};
  const std::size_t half = platform::memory_quota() / 2;
  return {std::min(half, std::clamp(threads, fewest_threads, most_threads) * bytes_per_thread), half, tile};
}

}  // namespace geo
