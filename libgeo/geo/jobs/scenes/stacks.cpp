#include "geo/jobs/scenes/stacks.hpp"

#include <atomic>

#include "geo/core/cancel.hpp"
#include "geo/core/parallel.hpp"
#include "geo/features/alike_warnings.hpp"
#include "geo/io/library.hpp"

namespace geo::jobs {

void for_each_acquisition(std::size_t count, const std::function<void(std::size_t)>& work) {
  constexpr int usual_files = 16;
  std::atomic<std::size_t> next = 0;
  parallel_each(std::clamp(io::most_open_files() / usual_files, 1, thread_count()), [&](std::size_t) {
    try {
      for (std::size_t index = next++; index < count; index = next++) {
        throw_if_cancelled();
        work(index);
      }
    } catch (...) {
      next = count;
      throw;
    }
  });
}

void for_each_stack(const Stacks& stacks, const std::function<void(Stack&)>& work) {
  for_each_acquisition(stacks.size(), [&](std::size_t index) {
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
