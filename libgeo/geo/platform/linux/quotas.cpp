#include "geo/platform/quotas.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>

namespace geo::platform {
namespace {

namespace fs = std::filesystem;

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

}  // namespace

std::size_t memory_quota() {
  double bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  for_each_cgroup("memory", [&](const fs::path& group) {
    bytes = std::min({bytes, limit_in(group / "memory.max"), limit_in(group / "memory.limit_in_bytes")});
  });
  return static_cast<std::size_t>(bytes);
}

double core_quota() {
  double cores = HUGE_VAL;
  for_each_cgroup("cpu", [&](const fs::path& group) {
    for (const double share : {limit_in(group / "cpu.max") / limit_in(group / "cpu.max", 2),
                               limit_in(group / "cpu.cfs_quota_us") / limit_in(group / "cpu.cfs_period_us")}) {
      if (share > 0) cores = std::min(cores, share);
    }
  });
  return cores;
}

long open_file_quota() { return sysconf(_SC_OPEN_MAX); }

void raise_open_file_quota(long files) {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = std::max(limit.rlim_cur, std::min<rlim_t>(limit.rlim_max, files));
  setrlimit(RLIMIT_NOFILE, &limit);
}

bool can_open_another_file() {
  const int descriptor = open("/dev/null", O_RDONLY | O_CLOEXEC);
  if (descriptor >= 0) close(descriptor);
  return descriptor >= 0;
}

}  // namespace geo::platform
