#include "geo/maps/accuracy/error_matrix.hpp"

#include <algorithm>
#include <array>
#include <mutex>

#include "geo/core/parallel.hpp"

namespace geo {
namespace {

constexpr std::size_t batch = 2048;

/// Counts pairs in a small table, and moves a pair on to the map when another needs its slot.
/// With the map alone, assessing two large 16-bit maps takes 1.6 times as long.
class PairCache {
 public:
  void add(const std::uint64_t* keys, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      // Neighbours are often one pair; alternate slots keep their increments from waiting on each other.
      Slot& slot = slots_[(keys[i] * 0x9e3779b97f4a7c15 >> 54) * 2 + i % 2];
      if (slot.key != keys[i]) flush(slot, keys[i]);
      ++slot.count;
    }
  }

  const PairCounts& finish() {
    for (Slot& slot : slots_) flush(slot, no_pair);
    return pairs_;
  }

  /// No class has the lowest id of all.
  static constexpr std::uint64_t no_pair = std::uint64_t{1} << 63;

 private:
  struct Slot {
    std::uint64_t key = no_pair;
    std::uint64_t count = 0;
  };

  void flush(Slot& slot, std::uint64_t next) {
    if (slot.key != no_pair)
      pairs_[{static_cast<ClassId>(slot.key >> 32), static_cast<ClassId>(slot.key)}] += slot.count;
    slot = {next};
  }

  std::array<Slot, 2048> slots_;
  PairCounts pairs_;
};

PairCounts count_any(const Tile& reference, const Tile& map, std::size_t begin, std::size_t end) {
  PairCache cache;
  for (std::size_t first = begin; first < end; first += batch) {
    const std::size_t count = std::min(batch, end - first);
    std::uint64_t keys[batch] = {};
    for (const Tile* tile : {&reference, &map}) {
      tile->bands[0].visit([&](const auto* ids) {
        for (std::size_t i = 0; i < count; ++i) keys[i] = keys[i] << 32 | static_cast<std::uint32_t>(ids[first + i]);
      });
    }
    for (std::size_t i = 0; i < count; ++i)
      keys[i] = reference.valid[first + i] & map.valid[first + i] ? keys[i] : PairCache::no_pair;
    cache.add(keys, count);
  }
  return cache.finish();
}

/// Most maps are bytes, and every pair of those has its own counter.
PairCounts count_bytes(const Tile& reference, const Tile& map, std::size_t begin, std::size_t end) {
  constexpr std::uint32_t unpaired = 1 << 16;
  constexpr std::uint32_t copies = 2;
  std::vector<std::uint32_t> table(std::size_t{unpaired + 1} * copies);
  const std::uint8_t* rows = reference.bands[0].bytes().data();
  const std::uint8_t* columns = map.bands[0].bytes().data();
  for (std::size_t first = begin; first < end; first += batch) {
    const std::size_t count = std::min(batch, end - first);
    std::uint32_t slots[batch];
    for (std::size_t i = 0, at = first; i < count; ++i, ++at) {
      const std::uint32_t pair = rows[at] << 8 | columns[at];
      slots[i] =
          (reference.valid[at] & map.valid[at] ? pair : unpaired) * copies + static_cast<std::uint32_t>(i) % copies;
    }
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) ++table[slots[i]];
  }
  PairCounts pairs;
  for (std::uint32_t slot = 0; slot < unpaired * copies; ++slot) {
    if (table[slot] > 0) pairs[{slot / copies >> 8, slot / copies & 255}] += table[slot];
  }
  return pairs;
}

}  // namespace

std::uint64_t count_pairs(const Tile& reference, const Tile& map, PairCounts& pairs) {
  const bool bytes = reference.bands[0].type() == PixelType::uint8 && map.bands[0].type() == PixelType::uint8;
  const std::size_t pixels = map.valid.size();
  std::mutex mutex;
  std::uint64_t on_nodata = 0;
  parallel_ranges(pixels, std::max<std::size_t>(1 << 18, pixels / thread_count() + 1),
                  [&](std::size_t begin, std::size_t end) {
                    const PairCounts found = (bytes ? count_bytes : count_any)(reference, map, begin, end);
                    std::uint32_t unpaired = 0;
                    for (std::size_t i = begin; i < end; ++i) unpaired += reference.valid[i];
                    const std::scoped_lock lock(mutex);
                    for (const auto& [pair, count] : found) {
                      pairs[pair] += count;
                      unpaired -= count;
                    }
                    on_nodata += unpaired;
                  });
  return on_nodata;
}

}  // namespace geo
