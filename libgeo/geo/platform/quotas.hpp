// How much of the machine this process may use.
#pragma once

#include <cstddef>

namespace geo::platform {

/// The machine's memory, or the limit of the container that the process is in.
std::size_t memory_quota();

/// How many cores' worth of time its container allows. Infinite if there is no limit.
double core_quota();

/// How many files it may have open at once.
long open_file_quota();

/// To `files`, or as near as the system allows. It is never lowered.
void raise_open_file_quota(long files);

bool can_open_another_file();

}  // namespace geo::platform
