#include "geo/core/parallel.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "geo/core/cancel.hpp"

namespace geo {

int thread_count() { return tbb::this_task_arena::max_concurrency(); }

void parallel_ranges(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& body) {
  const auto piece = [&](const tbb::blocked_range<std::size_t>& range) {
    throw_if_cancelled();
    body(range.begin() * grain, std::min(count, range.end() * grain));
  };
  // A failure elsewhere must not make this loop return early as if it were done, so it has a context of its own.
  tbb::task_group_context context(tbb::task_group_context::isolated);
  const tbb::blocked_range<std::size_t> pieces(0, (count + grain - 1) / grain);
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(pieces, piece, tbb::simple_partitioner(), context); });
}

}  // namespace geo
