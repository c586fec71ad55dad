// The boxes and markers are those of ITU-T T.800, annexes I and A.

#include <optional>

#include "geo/io/raster/byte_ranges.hpp"
#include "geo/io/raster/coded_blocks.hpp"

namespace geo::io {
namespace {

using CodeBytes = std::vector<std::uint8_t>;

enum Marker : std::uint16_t {
  start_of_stream = 0xff4f,
  image_size = 0xff51,
  tile_lengths = 0xff55,
  packet_lengths = 0xff57,
  packed_headers = 0xff60,
  start_of_tile = 0xff90,
  start_of_data = 0xff93,
  end_of_stream = 0xffd9
};

constexpr std::size_t tile_marker_bytes = 12;
constexpr std::size_t empty_tile_bytes = tile_marker_bytes + 2;

/// The big-endian number of so many bytes at `offset`; 0 beyond the end.
std::uint64_t big_endian(const CodeBytes& bytes, std::size_t offset, std::size_t size) {
  if (offset + size > bytes.size()) return 0;
  std::uint64_t number = 0;
  for (std::size_t i = 0; i < size; ++i) number = number << 8 | bytes[offset + i];
  return number;
}

void append_big_endian(CodeBytes& bytes, std::uint64_t number, int size) {
  for (int i = size - 1; i >= 0; --i) bytes.push_back(static_cast<std::uint8_t>(number >> 8 * i));
}

class Jpeg2000Tiles final : public CodedBlocks {
 public:
  Jpeg2000Tiles(const std::string& path, const BlockLayout& layout)
      : file_(path), layout_(layout), parts_(layout.count()) {}

  /// Whether it is one band whose tiles are the layout's blocks, and all of them are there.
  bool read_structure() {
    std::optional<std::uint64_t> offset = find_code_stream();
    if (offset) offset = read_main_header(*offset);
    return offset && find_tiles(*offset);
  }

  Codec codec() const override { return {Codec::Kind::jpeg_2000}; }

  std::size_t coded_bytes(int block) const override {
    std::size_t bytes = header_.size() + parts_.size() * empty_tile_bytes;
    for (const ByteRange& part : parts_[block]) bytes += part.size;
    return bytes;
  }

  /// A decoder wants a stream with every tile, and the whole file would be a hundred times as large.
  void fetch(std::span<const int> blocks, const StoredRaster::UseCoded& use) const override {
    for (std::size_t position = 0; position < blocks.size(); ++position) {
      const int block = blocks[position];
      CodeBytes stream;
      stream.reserve(coded_bytes(block));
      stream = header_;
      append_empty_tiles(stream, 0, block);
      std::size_t parts_read = 0;
      file_.read(parts_[block], [&](std::size_t, std::span<const std::uint8_t> part) {
        stream.insert(stream.end(), part.begin(), part.end());
        ++parts_read;
      });
      append_empty_tiles(stream, block + 1, layout_.count());
      append_big_endian(stream, end_of_stream, 2);
      if (parts_read == parts_[block].size()) use(position, stream);
    }
  }

 private:
  static void append_empty_tiles(CodeBytes& stream, int first, int end) {
    for (int tile = first; tile < end; ++tile) {
      append_big_endian(stream, start_of_tile, 2);
      append_big_endian(stream, tile_marker_bytes - 2, 2);
      append_big_endian(stream, tile, 2);
      append_big_endian(stream, empty_tile_bytes, 4);
      append_big_endian(stream, 1, 2);  // part 0 of 1
      append_big_endian(stream, start_of_data, 2);
    }
  }

  /// Empty unless all of them can be read.
  CodeBytes read(std::uint64_t offset, std::size_t size) const {
    CodeBytes bytes;
    file_.read({{{offset, size}}},
               [&](std::size_t, std::span<const std::uint8_t> found) { bytes.assign(found.begin(), found.end()); });
    return bytes;
  }

  std::optional<std::uint64_t> find_code_stream() const {
    constexpr std::uint32_t code_stream_box = 0x6a703263;  // "jp2c"
    constexpr int most_boxes = 64;
    std::uint64_t offset = 0;
    for (int count = 0; count < most_boxes; ++count) {
      const CodeBytes box = read(offset, 16);
      const bool has_long_size = big_endian(box, 0, 4) == 1;
      if (big_endian(box, 4, 4) == code_stream_box) return offset + (has_long_size ? 16 : 8);
      offset += has_long_size ? big_endian(box, 8, 8) : big_endian(box, 0, 4);
    }
    return std::nullopt;
  }

  bool has_the_layout(const CodeBytes& size_marker) const {
    const auto size_at = [&](std::size_t offset) {
      return std::pair(big_endian(size_marker, offset, 4), big_endian(size_marker, offset + 4, 4));
    };
    const auto pair_of = [](Size size) { return std::pair<std::uint64_t, std::uint64_t>(size.width, size.height); };
    if (size_at(6) != pair_of(layout_.raster) || size_at(22) != pair_of(layout_.block)) return false;
    const bool starts_at_origin = size_at(14) == pair_of({}) && size_at(30) == pair_of({});
    const bool is_one_full_band = big_endian(size_marker, 38, 2) == 1 && big_endian(size_marker, 41, 2) == 0x0101;
    const std::uint64_t bits = big_endian(size_marker, 40, 1) + 1;  // far more if they have a sign
    return starts_at_origin && is_one_full_band && bits <= 16 &&
           layout_.type == (bits <= 8 ? PixelType::uint8 : PixelType::uint16);
  }

  /// Keeps it without the markers that tell of other tiles, and returns where it ends.
  std::optional<std::uint64_t> read_main_header(std::uint64_t offset) {
    constexpr std::size_t longest_header = 1 << 20;
    header_ = read(offset, 2);
    if (big_endian(header_, 0, 2) != start_of_stream) return std::nullopt;
    for (offset += 2; header_.size() < longest_header;) {
      const CodeBytes start = read(offset, 4);
      const std::uint64_t marker = big_endian(start, 0, 2);
      if (marker == start_of_tile) return offset;
      const CodeBytes segment = read(offset, 2 + big_endian(start, 2, 2));
      if (segment.size() < 4 || marker == packed_headers) break;
      const bool is_first = header_.size() == 2;
      if (is_first && (marker != image_size || !has_the_layout(segment))) break;
      if (marker != tile_lengths && marker != packet_lengths)
        header_.insert(header_.end(), segment.begin(), segment.end());
      offset += segment.size();
    }
    return std::nullopt;
  }

  bool find_tiles(std::uint64_t offset) {
    const std::size_t most_bytes = 2 * layout_.block_bytes() + (1 << 16);
    for (CodeBytes start; big_endian(start = read(offset, tile_marker_bytes), 0, 2) == start_of_tile;) {
      const std::uint64_t tile = big_endian(start, 4, 2);
      const std::uint64_t size = big_endian(start, 6, 4);
      if (tile >= parts_.size() || size < tile_marker_bytes || size > most_bytes) return false;
      parts_[tile].push_back({offset, size});
      offset += size;
    }
    const bool is_whole = big_endian(read(offset, 2), 0, 2) == end_of_stream;
    return is_whole && std::ranges::none_of(parts_, [](const auto& parts) { return parts.empty(); });
  }

  ByteRanges file_;
  BlockLayout layout_;
  CodeBytes header_;
  std::vector<std::vector<ByteRange>> parts_;  // of each tile
};

}  // namespace

std::unique_ptr<CodedBlocks> find_jpeg_2000_tiles(const std::string& path, const BlockLayout& layout) {
  auto tiles = std::make_unique<Jpeg2000Tiles>(path, layout);
  return tiles->read_structure() ? std::move(tiles) : nullptr;
}

}  // namespace geo::io
