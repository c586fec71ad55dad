// Floats such as a class's probabilities are runs of one value, with noise between them. libdeflate searches that
// noise for matches and finds none. Coding only the runs gives a file up to 5% larger. From file to file, on
// 11 million pixels, it saves this much of the processor time that a run takes with libdeflate alone: 65% of
// `filter log`, 20% of a composite with an index, 12% of `estimate`, and of `classify --probabilities` 50% by
// max-likelihood, 31% by mlp and 9% by knn.
// The format is that of RFC 1950 and 1951.

#include "geo/io/output/deflate.hpp"

#include <libdeflate.h>

#include <array>
#include <bit>
#include <numeric>

#include "geo/core/handle.hpp"

namespace geo::io {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr int end_symbol = 256;  // after the literal bytes, and before the lengths of matches
constexpr int symbols = 285;
/// The four bytes of a value then take no more than one `put`.
constexpr int longest_code = 14;
/// So many values are the longest match.
constexpr std::uint32_t most_repeats = 64;

using Counts = std::array<std::uint32_t, symbols>;

/// In the order of the stream, the lowest bit first.
struct Bits {
  std::uint64_t value = 0;
  std::uint32_t count = 0;

  Bits operator+(Bits next) const { return {value | next.value << count, count + next.count}; }
};

class BitWriter {
 public:
  explicit BitWriter(std::uint8_t* start) : next_(start) {}

  /// Up to 56. It may touch the 8 bytes from `end()` on.
  void put(Bits bits) {
    waiting_ = waiting_ + bits;
    std::memcpy(next_, &waiting_.value, sizeof waiting_.value);
    next_ += waiting_.count / 8;
    waiting_ = {waiting_.value >> (waiting_.count & ~7U), waiting_.count % 8};
  }
  void fill_byte() { put({0, -waiting_.count % 8}); }
  std::uint8_t* end() const { return next_; }

 private:
  std::uint8_t* next_;
  Bits waiting_;
};

/// A Huffman code is written from its highest bit.
Bits reversed(std::uint32_t code, std::uint32_t length) {
  Bits bits{0, length};
  for (std::uint32_t i = 0; i < length; ++i) bits.value = bits.value << 1 | (code >> i & 1);
  return bits;
}

/// Of a Huffman code. No count may be 0.
Counts code_lengths(Counts counts) {
  std::array<int, symbols> order;
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int symbol) { return std::uint64_t{counts[symbol]} << 32 | symbol; });
  // The leaves rise in weight, and so do the nodes that join them, which come after them.
  constexpr int nodes = 2 * symbols - 1;
  std::array<std::uint32_t, nodes> weights{};
  std::array<int, nodes> parents{};
  for (int leaf = 0; leaf < symbols; ++leaf) weights[leaf] = counts[order[leaf]];
  for (int node = symbols, leaf = 0, joined = symbols; node < nodes; ++node) {
    for (int side = 0; side < 2; ++side) {
      const int child = leaf < symbols && (joined == node || weights[leaf] <= weights[joined]) ? leaf++ : joined++;
      weights[node] += weights[child];
      parents[child] = node;
    }
  }
  std::array<std::uint32_t, nodes> depths{};
  for (int node = nodes - 2; node >= 0; --node) depths[node] = depths[parents[node]] + 1;
  if (std::ranges::max(depths) > longest_code) {
    for (std::uint32_t& count : counts) count = count / 2 + 1;
    return code_lengths(counts);
  }
  for (int leaf = 0; leaf < symbols; ++leaf) counts[order[leaf]] = depths[leaf];
  return counts;
}

std::array<Bits, symbols> canonical_codes(const Counts& lengths) {
  std::array<Bits, symbols> codes;
  for (std::uint32_t length = 1, code = 0; length <= longest_code; ++length, code *= 2) {
    for (int symbol = 0; symbol < symbols; ++symbol) {
      if (lengths[symbol] == length) codes[symbol] = reversed(code++, length);
    }
  }
  return codes;
}

/// The symbol and the extra bits for the length of a match of so many values.
std::pair<std::uint32_t, Bits> length_code(std::uint32_t repeats) {
  const std::uint32_t beyond_least = 4 * repeats - 3;
  const std::uint32_t extra = std::max<int>(std::bit_width(beyond_least), 3) - 3;
  return {end_symbol + 1 + 4 * extra + (beyond_least >> extra), {beyond_least & ((1U << extra) - 1), extra}};
}

/// The start of the stream and of its only block. Of the two distances with a code, 1 and 4, only 4 is used.
void put_header(BitWriter& writer, const Counts& lengths) {
  constexpr std::array distance_lengths{1U, 0U, 0U, 1U};
  constexpr int length_symbols = 19;
  writer.put({0x0178, 16});
  writer.put(Bits{1, 1} + Bits{2, 2});  // the last block, with codes of its own
  writer.put(Bits{symbols - 257, 5} + Bits{distance_lengths.size() - 1, 5} + Bits{length_symbols - 4, 4});
  // Each length is coded as itself in 4 bits, and the three symbols for repeated lengths go unused.
  for (int symbol = 0; symbol < length_symbols; ++symbol) writer.put({symbol < 3 ? 0U : 4U, 3});
  for (const std::uint32_t length : lengths) writer.put(reversed(length, 4));
  for (const std::uint32_t length : distance_lengths) writer.put(reversed(length, 4));
}

/// The values of a block as runs of equal ones.
class Runs {
 public:
  explicit Runs(std::span<const std::uint32_t> values) : values_(values), starts_(values.size() + 1) {
    std::size_t count = 1;
    starts_[0] = 0;
    for (std::uint32_t i = 1; i < values.size(); ++i) {
      starts_[count] = i;
      count += values[i] != values[i - 1] ? 1 : 0;
    }
    starts_[count] = values.size();
    starts_.resize(count + 1);
  }

  std::size_t count() const { return starts_.size() - 1; }
  std::uint32_t value(std::size_t run) const { return values_[starts_[run]]; }
  std::uint32_t repeats(std::size_t run) const { return starts_[run + 1] - starts_[run] - 1; }

  /// Whether matches would find little. By an even share of the runs, few values but 0 and 1 come twice, and few end in
  /// a zero byte, as whole numbers do.
  bool are_noise() const {
    constexpr int slot_bits = 11;
    std::array<std::uint32_t, 1 << slot_bits> seen{};
    std::size_t tried = 0;
    std::size_t plain = 0;
    for (std::size_t run = 0; run < count(); run += 1 + count() / seen.size()) {
      if (value(run) == 0 || value(run) == std::bit_cast<std::uint32_t>(1.0F)) continue;
      const bool is_seen = std::exchange(seen[value(run) * 0x9e3779b1 >> (32 - slot_bits)], value(run)) == value(run);
      plain += is_seen || value(run) % 256 == 0 ? 1 : 0;
      ++tried;
    }
    return 16 * plain <= tried;
  }

  /// By a share of the runs, so every symbol has a code in case another run needs it.
  Counts estimate_symbols() const {
    constexpr std::size_t enough_runs = 4096;
    Counts counts;
    counts.fill(1);
    for (std::size_t run = 0; run < count(); run += (count() / enough_runs) | 1) {
      for (int shift = 0; shift < 32; shift += 8) ++counts[value(run) >> shift & 255];
      if (repeats(run) > 0)
        counts[length_code(std::min(repeats(run), most_repeats)).first] += 1 + repeats(run) / most_repeats;
    }
    return counts;
  }

 private:
  std::span<const std::uint32_t> values_;
  Scratch<std::uint32_t> starts_;  // and the end of the last
};

/// Each run is its value's four bytes, and then matches with the value before.
std::vector<std::uint8_t> deflate_runs(const Runs& runs, std::span<const std::uint8_t> bytes) {
  const Counts lengths = code_lengths(runs.estimate_symbols());
  const std::array<Bits, symbols> codes = canonical_codes(lengths);
  std::array<Bits, most_repeats + 1> matches;
  for (std::uint32_t repeats = 1; repeats <= most_repeats; ++repeats) {
    const auto [symbol, extra] = length_code(repeats);
    matches[repeats] = codes[symbol] + extra + Bits{1, 1};
  }

  constexpr std::size_t framing_bytes = 256;
  Scratch<std::uint8_t> stream(bytes.size() * longest_code / 8 + framing_bytes);
  BitWriter writer(stream.data());
  put_header(writer, lengths);
  for (std::size_t run = 0, count = runs.count(); run < count; ++run) {
    const std::uint32_t value = runs.value(run);
    std::uint32_t repeats = runs.repeats(run);
    writer.put(codes[value & 255] + codes[value >> 8 & 255] + codes[value >> 16 & 255] + codes[value >> 24]);
    for (; repeats > most_repeats; repeats -= most_repeats) writer.put(matches[most_repeats]);
    writer.put(matches[repeats]);
  }
  writer.put(codes[end_symbol]);
  writer.fill_byte();
  writer.put({__builtin_bswap32(libdeflate_adler32(1, bytes.data(), bytes.size())), 32});
  return {stream.data(), writer.end()};
}

}  // namespace

std::vector<std::uint8_t> deflate_block(const Plane& block) {
  const std::span bytes = block.bytes();
  if (block.type() == PixelType::float32) {
    const Runs runs({block.as<std::uint32_t>(), bytes.size() / sizeof(float)});
    if (runs.are_noise()) return deflate_runs(runs, bytes);
  }
  const Handle<libdeflate_compressor*, libdeflate_free_compressor> compressor(libdeflate_alloc_compressor(1));
  if (!compressor) throw std::bad_alloc();
  Scratch<std::uint8_t> stream(libdeflate_zlib_compress_bound(compressor.get(), bytes.size()));
  const std::size_t size =
      libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(), stream.data(), stream.size());
  return {stream.data(), stream.data() + size};
}

}  // namespace geo::io
