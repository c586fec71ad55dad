#include "geo/io/output/deflate.hpp"

#include <zlib.h>

#include "support.hpp"

namespace geo::test {
namespace {

/// The size of the stream, which zlib must inflate to the block.
std::size_t round_trip(const Plane& block) {
  const std::vector<std::uint8_t> stream = io::deflate_block(block);
  std::vector<std::uint8_t> inflated(block.bytes().size());
  uLongf size = inflated.size();
  uLong used = stream.size();
  EXPECT_EQ(uncompress2(inflated.data(), &size, stream.data(), &used), Z_OK);
  EXPECT_EQ(used, stream.size());
  EXPECT_TRUE(size == inflated.size() && std::ranges::equal(inflated, block.bytes()));
  return stream.size();
}

/// Floats with the bits that `next_run` gives, as a value and its count.
template <class NextRun>
Plane block_of(std::size_t pixels, NextRun next_run) {
  Plane block(PixelType::float32, pixels);
  for (std::size_t at = 0; at < pixels;) {
    const auto [value, count] = next_run();
    for (const std::size_t end = std::min<std::size_t>(at + count, pixels); at < end; ++at)
      block.as<std::uint32_t>()[at] = value;
  }
  return block;
}

TEST(Deflate, KeepsRunsOfEveryLength) {
  std::mt19937 random(1);
  for (const unsigned longest : {1, 2, 5, 70, 300, 100'000}) {
    for (const std::size_t pixels : {1, 2, 65, 66, 4097, 65536})
      round_trip(block_of(pixels, [&] { return std::pair(random(), 1 + random() % longest); }));
  }
}

TEST(Deflate, KeepsBytesThatAreRareOrThatTheEstimateMisses) {
  std::mt19937 random(2);
  std::geometric_distribution<std::uint32_t> skewed(0.4);
  const auto rare = [&] { return skewed(random) << 24 | skewed(random) << 16 | (random() & 0xffff); };
  round_trip(block_of(65536, [&] { return std::pair(rare(), 1); }));
  for (unsigned period = 2; period < 20; ++period) {
    unsigned run = 0;
    round_trip(block_of(65536, [&] { return std::pair(run++ % period == 0 ? 0 : random() | 0x80808080, 1); }));
  }
}

TEST(Deflate, IsAboutAsSmallAsZlibsLowestLevel) {
  std::mt19937 random(3);
  for (const unsigned levels : {1, 6, 100, 1 << 24}) {
    const Plane block = block_of(65536, [&] {
      const float share = static_cast<float>(random() % levels) / static_cast<float>(levels + 1);
      return std::pair(random() % 2 ? std::bit_cast<std::uint32_t>(share) : 0, 1);
    });
    std::vector<std::uint8_t> stream(compressBound(block.bytes().size()));
    uLongf size = stream.size();
    compress2(stream.data(), &size, block.bytes().data(), block.bytes().size(), 1);
    EXPECT_LT(round_trip(block), size * 6 / 5) << levels << " levels";
  }
}

TEST(Deflate, KeepsEveryType) {
  for (const PixelType type : all_types) round_trip(varied_tile({256, 256}, type, 0, 4).bands[0]);
}

}  // namespace
}  // namespace geo::test
