#include "geo/pipeline/run.hpp"

#include <tbb/parallel_pipeline.h>

#include <array>
#include <mutex>

#include "geo/core/cancel.hpp"
#include "geo/core/stopwatch.hpp"

namespace geo {
namespace {

/// Adds up the time during which at least one call is under way.
class BusyClock {
 public:
  template <class Work>
  void time(Work work) {
    change(1);
    work();
    change(-1);
  }
  double seconds() const { return seconds_; }

 private:
  void change(int step) {
    const std::scoped_lock lock(mutex_);
    const double passed = watch_.lap();
    if (calls_ > 0) seconds_ += passed;
    calls_ += step;
  }

  std::mutex mutex_;
  Stopwatch watch_;
  int calls_ = 0;
  double seconds_ = 0;
};

/// The result keeps what the input says of clouds, which no kernel needs to know of.
Tile compute(const Kernel& kernel, const Tile& input, const Window& window) {
  Tile result = kernel.run(input, window);
  if (input.sky.empty()) return result;
  result.sky.resize(window.pixels());
  copy_pixels(input.sky.data(), input.window, result.sky.data(), window);
  return result;
}

}  // namespace

StageSeconds run_tiles(const RasterSource& source, const Kernel& kernel, const TilePlan& plan,
                       const std::function<void(Tile&)>& write, const Progress& progress) {
  std::size_t done = 0;
  return run_tiles(source, kernel, plan, {0, [](std::size_t) { return false; }}, [&](Tile& tile) {
    write(tile);
    if (progress) progress(static_cast<double>(++done) / static_cast<double>(plan.count()));
  });
}

StageSeconds run_tiles(const RasterSource& source, const Kernel& kernel, const TilePlan& plan, const Stretch& stretch,
                       const std::function<void(Tile&)>& write) {
  // Tiles leave in the order they came, so those in flight never share a slot.
  std::array<Tile, tiles_in_flight> slots;
  const auto slot = [&](std::size_t index) -> Tile& { return slots[index % slots.size()]; };
  BusyClock reading;
  BusyClock computing;
  BusyClock writing;
  std::size_t next = stretch.first;
  const CancelFlag* cancel = CancelScope::current();

  const auto count_stage = [&](tbb::flow_control& flow) {
    if (next == plan.count() || stretch.ends_before(next)) flow.stop();
    return next++;
  };
  const auto read_stage = [&](std::size_t index) {
    const CancelScope scope(cancel);
    throw_if_cancelled();
    reading.time([&] {
      slot(index) = source.read(intersection(kernel.input_window(plan[index]), source.info().grid.window()));
    });
    return index;
  };
  const auto compute_stage = [&](std::size_t index) {
    const CancelScope scope(cancel);
    if (dynamic_cast<const Identity*>(&kernel)) return index;
    computing.time([&] { slot(index) = compute(kernel, slot(index), plan[index]); });
    return index;
  };
  const auto write_stage = [&](std::size_t index) {
    const CancelScope scope(cancel);
    writing.time([&] { write(slot(index)); });
    slot(index) = {};
  };
  using tbb::filter_mode;
  const filter_mode read_mode = source.info().reads_overlap ? filter_mode::parallel : filter_mode::serial_in_order;
  tbb::parallel_pipeline(slots.size(),
                         tbb::make_filter<void, std::size_t>(filter_mode::serial_in_order, count_stage) &
                             tbb::make_filter<std::size_t, std::size_t>(read_mode, read_stage) &
                             tbb::make_filter<std::size_t, std::size_t>(filter_mode::parallel, compute_stage) &
                             tbb::make_filter<std::size_t, void>(filter_mode::serial_in_order, write_stage));
  return {reading.seconds(), computing.seconds(), writing.seconds()};
}

}  // namespace geo
