#include "geo/core/parallel.hpp"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "geo/core/cancel.hpp"

namespace geo {

int thread_count() { return tbb::this_task_arena::max_concurrency(); }

void with_threads(int threads, const std::function<void()>& work) {
  const std::size_t allowed = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  tbb::task_arena(static_cast<int>(std::min<std::size_t>(threads, allowed))).execute(work);
}

std::shared_ptr<void> set_process_threads(int threads) {
  return std::make_shared<tbb::global_control>(tbb::global_control::max_allowed_parallelism, threads);
}

void parallel_ranges(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& body) {
  const auto piece = [&, cancel = CancelScope::current()](const tbb::blocked_range<std::size_t>& range) {
    const CancelScope scope(cancel);
    throw_if_cancelled();
    body(range.begin() * grain, std::min(count, range.end() * grain));
  };
  // A failure elsewhere must not make this loop return early as if it were done, so it has a context of its own.
  tbb::task_group_context context(tbb::task_group_context::isolated);
  const tbb::blocked_range<std::size_t> pieces(0, (count + grain - 1) / grain);
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(pieces, piece, tbb::simple_partitioner(), context); });
}

}  // namespace geo
