// "tiles" has a record for each tile: its window and types, and then each plane and mask as DEFLATE. "checkpoint" says
// how much of that counts. It is replaced whole, once those bytes are on the disk. No other build reads either.

#include "geo/io/output/tile_folder.hpp"

#include <libdeflate.h>

#include "geo/core/cancel.hpp"
#include "geo/core/error.hpp"
#include "geo/core/handle.hpp"
#include "geo/core/parallel.hpp"

namespace geo::io {
namespace {

struct TileHeader {
  Window window;
  std::uint32_t bands = 0;
  std::uint32_t has_sky = 0;
};

template <class AnyTile>
auto arrays_of(AnyTile& tile) {
  using Bytes = decltype(tile.bands[0].bytes());
  std::vector<Bytes> arrays{tile.valid, {reinterpret_cast<typename Bytes::pointer>(tile.sky.data()), tile.sky.size()}};
  for (auto& plane : tile.bands) arrays.push_back(plane.bytes());
  return arrays;
}

std::string deflated(std::span<const std::uint8_t> bytes) {
  const Handle<libdeflate_compressor*, libdeflate_free_compressor> deflater(libdeflate_alloc_compressor(1));
  if (!deflater) throw std::bad_alloc();
  std::string packed(libdeflate_deflate_compress_bound(deflater.get(), bytes.size()), '\0');
  packed.resize(libdeflate_deflate_compress(deflater.get(), bytes.data(), bytes.size(), packed.data(), packed.size()));
  return packed;
}

bool inflate_into(const std::string& packed, std::span<std::uint8_t> bytes) {
  const Handle<libdeflate_decompressor*, libdeflate_free_decompressor> inflater(libdeflate_alloc_decompressor());
  if (!inflater) throw std::bad_alloc();
  return libdeflate_deflate_decompress(inflater.get(), packed.data(), packed.size(), bytes.data(), bytes.size(),
                                       nullptr) == LIBDEFLATE_SUCCESS;
}

template <class T>
void append_value(std::string& bytes, const T& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

template <class T>
T next_value(std::istream& file) {
  T value{};
  file.read(reinterpret_cast<char*>(&value), sizeof value);
  return value;
}

std::uint32_t checksum_of_text(std::string_view bytes, std::uint32_t so_far = 0) {
  return libdeflate_crc32(so_far, bytes.data(), bytes.size());
}

}  // namespace

TileFolder::TileFolder(std::filesystem::path folder, std::function<std::string()> fingerprint,
                       std::function<void()> secured)
    : folder_(std::move(folder)), ask_fingerprint_(std::move(fingerprint)), secured_(std::move(secured)) {}

TileFolder::~TileFolder() {
  std::error_code ignored;
  if (is_claimed_ == true && !(has_checkpoint_ && is_cancelled())) std::filesystem::remove_all(folder_, ignored);
}

bool TileFolder::claim() {
  if (is_claimed_) return *is_claimed_;
  is_claimed_ = false;
  fingerprint_ = ask_fingerprint_();
  if (fingerprint_.empty() || !platform::make_own_folder(folder_)) return false;
  try {
    is_claimed_ = lock_.emplace(folder_ / "lock").try_lock() != platform::FileLock::Outcome::held_by_another;
  } catch (const std::filesystem::filesystem_error&) {
    // The run does not need the folder.
  }
  return *is_claimed_;
}

void TileFolder::exchange(Findings& record, Checkpoint& checkpoint, Contents& contents) const {
  record.exchange(contents.bytes);
  record.exchange(contents.checksum);
  record.exchange(checkpoint.tile);
  record.exchange(checkpoint.first);
  record.exchange(checkpoint.end);
}

bool TileFolder::has_contents(const Contents& contents) const {
  std::ifstream file(folder_ / "tiles", std::ios::binary);
  std::string piece;
  std::uint32_t checksum = 0;
  for (std::uint64_t left = contents.bytes; left > 0; left -= piece.size()) {
    piece.resize(std::min<std::uint64_t>(left, 1 << 20));
    if (!file.read(piece.data(), std::ssize(piece))) return false;
    checksum = checksum_of_text(piece, checksum);
  }
  return checksum == contents.checksum;
}

std::optional<Checkpoint> TileFolder::recall() {
  std::error_code missing;
  if (!std::filesystem::exists(folder_, missing) || !claim()) return std::nullopt;
  std::ifstream file(folder_ / "checkpoint", std::ios::binary);
  const auto checksum = next_value<std::uint32_t>(file);
  const std::string bytes(std::istreambuf_iterator<char>(file), {});
  if (bytes.empty() || checksum_of_text(bytes) != checksum || !bytes.starts_with(fingerprint_)) return std::nullopt;

  Checkpoint checkpoint;
  Findings record(bytes.substr(fingerprint_.size()));
  exchange(record, checkpoint, recalled_);
  checkpoint.findings = record.rest();
  return has_contents(recalled_) ? std::optional(checkpoint) : std::nullopt;
}

void TileFolder::replay(const std::function<void(Tile&)>& write) {
  has_checkpoint_ = true;
  secured_();
  std::ifstream file(folder_ / "tiles", std::ios::binary);
  while (std::cmp_less(static_cast<std::streamoff>(file.tellg()), recalled_.bytes)) {
    throw_if_cancelled();
    const auto header = next_value<TileHeader>(file);
    std::vector<PixelType> types(header.bands);
    for (PixelType& type : types) type = next_value<PixelType>(file);
    Tile tile(header.window, types);
    tile.sky.resize(header.has_sky ? tile.valid.size() : 0);
    for (const std::span<std::uint8_t> array : arrays_of(tile)) {
      std::string packed(next_value<std::uint64_t>(file), '\0');
      if (!file.read(packed.data(), std::ssize(packed)) || !inflate_into(packed, array))
        throw OutputError("{} changed while it was being read; run again", folder_.string());
    }
    write(tile);
  }
  written_ = recalled_;
}

void TileFolder::add(const Tile& tile) {
  if (!claim()) return;
  if (!tiles_.is_open()) {
    std::error_code failure;
    if (written_.bytes > 0) std::filesystem::resize_file(folder_ / "tiles", written_.bytes, failure);
    tiles_.open(folder_ / "tiles", std::ios::binary | (written_.bytes > 0 ? std::ios::app : std::ios::trunc));
  }
  const auto arrays = arrays_of(tile);
  std::vector<std::string> packed(arrays.size());
  parallel_each(arrays.size(), [&](std::size_t i) { packed[i] = deflated(arrays[i]); });

  std::string record;
  append_value(record, TileHeader{tile.window, static_cast<std::uint32_t>(tile.bands.size()), !tile.sky.empty()});
  for (const Plane& plane : tile.bands) append_value(record, plane.type());
  for (const std::string& bytes : packed) {
    append_value(record, std::uint64_t{bytes.size()});
    record += bytes;
  }
  tiles_ << record;
  written_ = {written_.bytes + record.size(), checksum_of_text(record, written_.checksum)};
}

void TileFolder::secure(const Checkpoint& checkpoint) {
  if (!claim() || !tiles_.flush() || platform::flush_and_check(folder_ / "tiles")) return;
  Findings record;
  Checkpoint numbers{checkpoint.tile, checkpoint.first, checkpoint.end};
  exchange(record, numbers, written_);
  const std::string bytes = fingerprint_ + record.bytes() + checkpoint.findings;
  std::string checksum;
  append_value(checksum, checksum_of_text(bytes));
  const std::filesystem::path draft = folder_ / "draft";
  if (!(std::ofstream(draft, std::ios::binary) << checksum << bytes << std::flush) || platform::flush_and_check(draft))
    return;
  std::error_code failure;
  std::filesystem::rename(draft, folder_ / "checkpoint", failure);
  if (failure) return;
  has_checkpoint_ = true;
  secured_();
}

}  // namespace geo::io
