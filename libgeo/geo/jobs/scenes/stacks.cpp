#include "geo/jobs/scenes/stacks.hpp"

#include <atomic>

#include <future>

#include "geo/core/cancel.hpp"
#include "geo/core/parallel.hpp"
#include "geo/features/alike_warnings.hpp"
#include "geo/io/library.hpp"

namespace geo::jobs {

bool are_remote(const std::vector<Delivery>& deliveries) {
  return !deliveries.empty() && !deliveries[0].files.empty() && io::is_remote(deliveries[0].files[0].path);
}

void for_each_acquisition(std::size_t count, bool are_remote, const std::function<void(std::size_t)>& work) {
  constexpr int usual_files = 16;
  constexpr int most_waiting = 24;
  std::atomic<std::size_t> next = 0;
  const auto take_turns = [&, cancel = CancelScope::current()](std::size_t /*worker*/) {
    const CancelScope scope(cancel);
    const io::GdalSettings settings;
    try {
      for (std::size_t index = next++; index < count; index = next++) {
        throw_if_cancelled();
        work(index);
      }
    } catch (...) {
      next = count;
      throw;
    }
  };
  const int workers = std::clamp(io::most_open_files() / usual_files, 1, are_remote ? most_waiting : thread_count());
  if (!are_remote) return parallel_each(workers, take_turns);
  // Readers are counted by the job's threads, on these too.
  const auto wait_in_turn = [&, threads = thread_count()] { with_threads(threads, [&] { take_turns(0); }); };
  std::vector<std::future<void>> waiting(std::min<std::size_t>(workers, count));
  for (std::future<void>& worker : waiting) worker = std::async(std::launch::async, wait_in_turn);
  for (std::future<void>& worker : waiting) worker.get();
}

void for_each_stack(const Stacks& stacks, const std::function<void(Stack&)>& work) {
  for_each_acquisition(stacks.size(), !stacks.empty() && are_remote(stacks[0]->files.deliveries()),
                       [&](std::size_t index) {
                         work(*stacks[index]);
                         if (stacks.size() > 1) stacks[index]->files.close_files();
                       });
}

std::vector<ChosenBands> chosen_bands_of(const Stacks& stacks) {
  std::vector<ChosenBands> all;
  for (const auto& stack : stacks) all.push_back({stack->files, stack->positions, stack->warnings});
  return all;
}

void report(const Stacks& stacks, Warnings& warnings) {
  AlikeWarnings all;
  for (const auto& stack : stacks) all.add(stack->name, std::exchange(stack->warnings, {}));
  all.report(warnings);
}

}  // namespace geo::jobs
