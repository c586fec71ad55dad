#include "geo/io/raster/downloads.hpp"

#include <set>

#include "geo/io/waiters.hpp"

namespace geo::io {
namespace {

/// What the blocks of one request decode to.
constexpr std::size_t bytes_per_request = std::size_t{2} << 20;

int blocks_per_request(const BlockLayout& layout) {
  return static_cast<int>(std::max<std::size_t>(1, bytes_per_request / layout.block_bytes()));
}

}  // namespace

Downloads::Downloads(const BlockLayout& layout, std::function<const CodedBlocks*()> find_blocks)
    : layout_(layout), find_blocks_(std::move(find_blocks)), was_started_(layout.count()) {}

Downloads::~Downloads() {
  is_abandoned_ = true;
  for (const std::shared_future<void>& request : under_way_) request.wait();
}

void Downloads::read_ahead_in(const Window& pixels) {
  const std::scoped_lock lock(mutex_);
  const Size block = layout_.block;
  const int col = pixels.col / block.width;
  const int row = pixels.row / block.height;
  ahead_ = pixels.empty() ? Window()
                          : Window{col, row, divide_up(pixels.end_col(), block.width) - col,
                                   divide_up(pixels.end_row(), block.height) - row};
  was_started_.assign(was_started_.size(), false);
}

void Downloads::add_new(const Window& blocks, std::vector<int>& wanted) const {
  for (const Window& place : cut(intersection(blocks, ahead_), {1, 1})) {
    const int block = place.row * layout_.across() + place.col;
    if (!was_started_[block]) wanted.push_back(block);
  }
}

void Downloads::expect(std::span<const int> blocks) {
  const std::scoped_lock lock(mutex_);
  const int across = layout_.across();
  const auto [left, right] = std::ranges::minmax(blocks, {}, [=](int block) { return block % across; });
  const auto [top, bottom] = std::ranges::minmax(blocks);
  const int first_row = top / across;
  const int rows = bottom / across - first_row + 1;
  // Blocks that were fetched ahead, and then lay under a cloud.
  waiting_.erase(waiting_.begin(), waiting_.lower_bound((first_row - 4 * rows) * across));

  // The rows are fetched in stretches of one request, as far as the next window will need them.
  const int stretch = blocks_per_request(layout_);
  const int first_col = left % across;
  const int cols = right % across + 1 - first_col;
  const int end_of_next = first_col + 2 * cols;
  std::vector<int> wanted(blocks.begin(), blocks.end());
  add_new({first_col, first_row, ahead_.col + round_up(end_of_next - ahead_.col, stretch) - first_col, rows}, wanted);
  const bool is_near_end = end_of_next + stretch / 2 > ahead_.end_col();
  if (is_near_end) add_new({ahead_.col, first_row + rows, round_up(cols, stretch), rows}, wanted);

  std::set<int> fresh;
  std::ranges::copy_if(wanted, std::inserter(fresh, fresh.end()), [&](int block) { return !waiting_.contains(block); });
  std::vector<int> request;
  for (const int block : fresh) {
    if (!request.empty() && (block != request.back() + 1 || std::ssize(request) == stretch))
      start(std::exchange(request, {}));
    request.push_back(block);
  }
  if (!request.empty()) start(request);
}

void Downloads::start(std::span<const int> blocks) {
  const auto request = std::make_shared<Request>();
  request->blocks.assign(blocks.begin(), blocks.end());
  request->bytes.resize(blocks.size());
  request->done = hand_to_waiter([this, wanted = std::weak_ptr(request)] {
    const std::shared_ptr<Request> target = wanted.lock();
    const CodedBlocks* coded = target && !is_abandoned_ ? find_blocks_() : nullptr;
    if (!coded) return;
    coded->fetch(target->blocks, [&](std::size_t position, std::span<const std::uint8_t> bytes) {
      target->bytes[position].assign(bytes.begin(), bytes.end());
    });
  });
  std::erase_if(under_way_, [](const std::shared_future<void>& earlier) {
    return earlier.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });
  under_way_.push_back(request->done);
  for (const int block : blocks) {
    waiting_[block] = request;
    was_started_[block] = true;
  }
}

std::optional<std::vector<std::uint8_t>> Downloads::take(int block) {
  std::unique_lock lock(mutex_);
  const auto found = waiting_.extract(block);
  lock.unlock();
  if (!found) return std::nullopt;
  Request& request = *found.mapped();
  const std::shared_future<void> done = request.done;
  done.get();
  return std::move(request.bytes[block - request.blocks[0]]);
}

}  // namespace geo::io
