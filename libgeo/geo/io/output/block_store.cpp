#include "geo/io/output/block_store.hpp"

#include <cstring>

#include "geo/core/error.hpp"

namespace geo::io {

BlockStore::BlockStore(const std::string& path, std::string name) : name_(std::move(name)) {
  errno = 0;
  tiff_.reset(TIFFOpenExt(path.c_str(), "r+", quiet_tiff_options(failed_).get()));
  check(tiff_ != nullptr);
}

void BlockStore::check(bool succeeded) const {
  if (succeeded && !failed_) return;
  throw OutputError("cannot write {}: {}", name_, errno != 0 ? std::strerror(errno) : "is the disk full?");
}

void BlockStore::add(std::vector<CompressedBlock> blocks) {
  if (blocks.empty()) return;
  if (writing_.valid()) writing_.get();
  writing_ = std::async(std::launch::async, [this, own = std::move(blocks)]() mutable {
    errno = 0;
    for (CompressedBlock& block : own) {
      const std::uint32_t index = TIFFComputeTile(tiff_.get(), block.window.col, block.window.row, 0, block.band);
      const tmsize_t size = std::ssize(block.bytes);
      check(TIFFWriteRawTile(tiff_.get(), index, block.bytes.data(), size) == size);
    }
  });
}

void BlockStore::finish() {
  if (writing_.valid()) writing_.get();
  errno = 0;
  check(TIFFFlush(tiff_.get()) == 1);
  tiff_.reset();
}

}  // namespace geo::io
