#pragma once

// Threads that mostly wait for servers, and so are not counted among a job's. Each keeps its connections open.

#include <functional>
#include <future>

namespace geo::io {

/// Runs `work` on one of them, in turn. It must not wait for other such work.
std::future<void> hand_to_waiter(std::function<void()> work);

/// As `parallel_each`, on those threads if `is_remote`.
void each_from_files(std::size_t count, bool is_remote, const std::function<void(std::size_t)>& work);

}  // namespace geo::io
