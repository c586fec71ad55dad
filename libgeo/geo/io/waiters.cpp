#include "geo/io/waiters.hpp"

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>

#include "geo/core/cancel.hpp"
#include "geo/core/parallel.hpp"
#include "geo/io/library.hpp"

namespace geo::io {

std::future<void> hand_to_waiter(std::function<void()> work) {
  constexpr int most_connections = 128;
  // Never destroyed, since a thread may be waiting for a silent server when the program ends.
  static auto* pool = new boost::asio::thread_pool(std::clamp(most_open_files() / 4, 1, most_connections));
  const auto task =
      std::make_shared<std::packaged_task<void()>>([work = std::move(work), cancel = CancelScope::current()] {
        const CancelScope scope(cancel);
        throw_if_cancelled();
        const GdalSettings settings;
        work();
      });
  std::future<void> done = task->get_future();
  boost::asio::post(*pool, [task] { (*task)(); });
  return done;
}

void each_from_files(std::size_t count, bool is_remote, const std::function<void(std::size_t)>& work) {
  if (!is_remote) return parallel_each(count, work);
  std::vector<std::future<void>> all;
  for (std::size_t index = 0; index < count; ++index) all.push_back(hand_to_waiter([&work, index] { work(index); }));
  for (const std::future<void>& one : all) one.wait();
  for (std::future<void>& one : all) one.get();
}

}  // namespace geo::io
