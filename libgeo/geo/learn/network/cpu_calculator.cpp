#include "geo/learn/network/cpu_calculator.hpp"

#include <algorithm>

#include "geo/core/buffer.hpp"
#include "geo/core/parallel.hpp"
#include "geo/core/window.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geo/learn/network/cpu_calculator.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace geo::cpu::HWY_NAMESPACE {

/// All of the operation is inlined, and so takes this instruction set. It is a copy, which its results cannot change.
template <class Work>
[[gnu::flatten, gnu::noinline]] void work_on(const Work work, int begin, int end, network::Channels channels) {
  for (int row = begin; row < end; ++row) work(row, channels);
}

void run_rows(const network::Operation& operation, int begin, int end, network::Channels channels) {
  std::visit([&](const auto& work) { work_on(work, begin, end, channels); }, operation);
}

}  // namespace geo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace geo::cpu {
namespace {

/// A task takes at least some tens of microseconds. Those of a large product are longer, so that it can fetch ahead.
constexpr std::size_t terms_per_task = 1 << 19;
constexpr int most_tasks = 512;
constexpr int values_per_task = 1 << 14;
constexpr int channels_per_task = 512;
/// A multiple of the rows that a product takes at once.
constexpr int row_multiple = 12;

template <class Allocator>
std::shared_ptr<void> allocate_by(std::size_t bytes) {
  return {Allocator().allocate(bytes), [bytes](std::byte* memory) { Allocator().deallocate(memory, bytes); }};
}

}  // namespace

HWY_EXPORT(run_rows);

std::shared_ptr<void> Calculator::allocate(std::size_t bytes) {
  if (threads_ == Threads::one) return allocate_by<ScratchAllocator<std::byte>>(bytes);
  return allocate_by<BulkAllocator<std::byte>>(bytes);
}

std::shared_ptr<void> Calculator::upload_bytes(std::span<const std::byte> host) {
  std::shared_ptr<void> copy = allocate(host.size());
  std::ranges::copy(host, static_cast<std::byte*>(copy.get()));
  return copy;
}

std::shared_ptr<float> Calculator::take(Buffer<float>&& host) {
  const auto kept = std::make_shared<Buffer<float>>(std::move(host));
  return {kept, kept->data()};
}

void Calculator::download(const float* values, std::span<float> host) { std::copy_n(values, host.size(), host.data()); }

void Calculator::multiply(const network::Product& product) {
  const std::size_t terms_per_row = static_cast<std::size_t>(product.part(0).terms) * product.columns;
  const int fewest_rows = static_cast<int>(terms_per_task / terms_per_row) + 1;
  const int shared_rows = round_up(std::max(fewest_rows, product.rows / most_tasks), row_multiple);
  const int task_rows = threads_ == Threads::one ? product.rows : shared_rows;
  const std::size_t tasks_per_part = divide_up(product.rows, task_rows);
  const auto work = [&](std::size_t task) {
    const int first = static_cast<int>(task % tasks_per_part) * task_rows;
    multiply_rows(product.part(static_cast<int>(task / tasks_per_part)), first,
                  std::min(first + task_rows, product.rows));
  };
  const std::size_t tasks = tasks_per_part * product.parts();
  if (tasks == 1) return work(0);
  parallel_each(tasks, work);
}

void Calculator::run(const network::Extent& extent, const network::Operation& operation) {
  const auto run_part = HWY_DYNAMIC_DISPATCH(run_rows);
  const double values = 1.0 * extent.rows * extent.channels * extent.effort;
  if (threads_ == Threads::one || values <= values_per_task)
    return run_part(operation, 0, extent.rows, {0, extent.channels});

  const int task_channels = std::min(extent.channels, channels_per_task);
  const int task_rows = std::max(1, values_per_task / (task_channels * extent.effort));
  const std::size_t across = divide_up(extent.channels, task_channels);
  parallel_each(across * divide_up(extent.rows, task_rows), [&](std::size_t task) {
    const int row = static_cast<int>(task / across) * task_rows;
    const int channel = static_cast<int>(task % across) * task_channels;
    run_part(operation, row, std::min(row + task_rows, extent.rows),
             {channel, std::min(channel + task_channels, extent.channels)});
  });
}

}  // namespace geo::cpu
#endif
