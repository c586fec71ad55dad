#include "geo/pipeline/budget.hpp"

#include <tbb/info.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>

#include "geo/core/error.hpp"

namespace geo {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t megabyte = 1 << 20;

/// By default each thread has this much, for no fewer and no more threads than these.
constexpr std::size_t bytes_per_thread = 128 * megabyte;
constexpr int fewest_threads = 5;
constexpr int most_threads = 16;

/// So much of what a job holds passes as part of the program, so that small jobs run within any limit.
constexpr std::size_t uncounted_bytes = 24 * megabyte;

/// Calls `visit` with the folder of each cgroup of `controller` that holds this process, nested ones too.
template <class Visit>
void for_each_cgroup(const std::string& controller, Visit visit) {
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::size_t path_at = line.find(":/");
    const bool unified = line.starts_with("0::");
    if (path_at == std::string::npos || (!unified && line.find(controller) > path_at)) continue;
    fs::path folder = fs::path("/sys/fs/cgroup") / (unified ? "" : controller);
    visit(folder);
    for (const fs::path& part : fs::path(line.substr(path_at + 2))) visit(folder /= part);
  }
}

/// The n-th number in the file; infinite if there is none, which is how cgroups say "no limit".
double limit_in(const fs::path& file, int n = 1) {
  std::ifstream stream(file);
  double value = 0;
  while (n-- > 0) stream >> value;
  return stream && value > 0 ? value : HUGE_VAL;
}

std::size_t available_memory() {
  double bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  for_each_cgroup("memory", [&](const fs::path& group) {
    bytes = std::min({bytes, limit_in(group / "memory.max"), limit_in(group / "memory.limit_in_bytes")});
  });
  return static_cast<std::size_t>(bytes);
}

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

void Budget::require(std::size_t working_bytes) const {
  if (is_limit && needed_for(working_bytes) > most_bytes) refuse(needed_for(working_bytes));
}

void Budget::refuse(std::size_t needed) const {
  throw UsageError("this job needs --memory {} or more{}", needed * shares / megabyte + 1,
                   tile ? ", or a smaller --tile" : "");
}

int available_threads() {
  double cores = tbb::info::default_concurrency();
  for_each_cgroup("cpu", [&](const fs::path& group) {
    for (const double share : {limit_in(group / "cpu.max") / limit_in(group / "cpu.max", 2),
                               limit_in(group / "cpu.cfs_quota_us") / limit_in(group / "cpu.cfs_period_us")}) {
      if (share > 0) cores = std::min(cores, std::ceil(share));
    }
  });
  return static_cast<int>(cores);
}

Budget make_budget(int threads, std::optional<std::size_t> megabytes, std::optional<int> tile) {
  if (megabytes) return {*megabytes * megabyte, *megabytes * megabyte, tile, true};
  const std::size_t half = available_memory() / 2;
  return {std::min(half, std::clamp(threads, fewest_threads, most_threads) * bytes_per_thread), half, tile};
}

}  // namespace geo
