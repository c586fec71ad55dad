#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace geo {

/// How many threads parallel loops use.
int thread_count();

/// Runs `work` with this many threads for its parallel loops, or as many as the process allows.
void with_threads(int threads, const std::function<void()>& work);

/// The whole process allows this many threads, even more than it has cores, while the result lives.
[[nodiscard]] std::shared_ptr<void> set_process_threads(int threads);

/// How many readers share a file's blocks. Some threads are busy with other tiles, so with one reader for each the
/// last readers would start only when the first have finished.
inline int reader_count() { return thread_count() <= 2 ? thread_count() : 3 * thread_count(); }

/// Calls `body(begin, end)` on pieces of [0, count), each at most `grain` long, on all threads. It honours
/// cancelling between pieces. The calling thread takes up no other work meanwhile, so it may hold a lock.
void parallel_ranges(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& body);

inline void parallel_each(std::size_t count, const std::function<void(std::size_t)>& body) {
  parallel_ranges(count, 1, [&](std::size_t index, std::size_t) { body(index); });
}

}  // namespace geo
