#include "geo/io/raster/cube.hpp"

#include "geo/core/parallel.hpp"

namespace geo::io {
namespace {

/// Tiny chunks are decoded many at a time.
Size block_of_chunks(const Cube::Layout& layout) {
  constexpr std::size_t best_bytes = 1 << 20;
  constexpr std::size_t most_pixels = 1 << 16;
  const RasterInfo chunked{.grid = {layout.size.width, layout.size.height}, .block = layout.chunk};
  return window_size(chunked, std::min(most_pixels, best_bytes / layout.depth / size_of(layout.type)));
}

}  // namespace

Cube::Cube(const Layout& layout, std::function<CubeDecoder()> open_decoder, std::shared_ptr<CubeCache> cache)
    : layout_(layout),
      block_(block_of_chunks(layout)),
      open_decoder_(std::move(open_decoder)),
      cache_(std::move(cache)),
      may_decode_(layout.most_decoders) {}

void Cube::want(int layer) {
  first_wanted_ = std::min(first_wanted_, layer);
  end_of_wanted_ = std::max(end_of_wanted_, layer + 1);
}

/// Each thread may be reading another date.
int Cube::layers_in_hand() const {
  return std::min(end_of_wanted_ - first_wanted_, layout_.depth * (thread_count() + 1));
}

/// Windows are cut from the top, and the blocks of a cube that is upside down from the bottom.
bool Cube::straddles_blocks() const { return layout_.is_upside_down && layout_.size.height % block_.height != 0; }

std::size_t Cube::pixel_bytes() const { return layout_.depth > 1 ? layers_in_hand() * size_of(layout_.type) : 0; }

std::size_t Cube::least_bytes() const {
  const std::size_t block = Window{0, 0, block_.width, block_.height}.pixels() * size_of(layout_.type);
  const int straddled = straddles_blocks() ? 2 : 1;
  const int decoders = std::min(layout_.most_decoders, thread_count());
  const std::size_t chunk = Window{0, 0, layout_.chunk.width, layout_.chunk.height}.pixels() * size_of(layout_.type);
  return block * layers_in_hand() * straddled + 2 * chunk * layout_.depth * decoders;
}

std::size_t Cube::bytes_of_a_row(bool with_halo) const {
  const int rows = (with_halo ? 3 : 0) + (straddles_blocks() ? 1 : 0);
  return Window{0, 0, layout_.size.width, block_.height}.pixels() * rows * (end_of_wanted_ - first_wanted_) *
         size_of(layout_.type);
}

Cube::Part Cube::find_part(int layer, const Window& window) {
  const Window block{window.col / block_.width * block_.width, window.row / block_.height * block_.height, block_.width,
                     block_.height};
  const int first_of_chunk = layer / layout_.depth * layout_.depth;
  Part part{window, intersection(block, {0, 0, layout_.size.width, layout_.size.height}),
            std::max(first_of_chunk, first_wanted_)};
  part.layers = std::min(first_of_chunk + layout_.depth, end_of_wanted_) - part.first_layer;
  const std::size_t bytes = part.block.pixels() * part.layers * size_of(layout_.type);
  part.piece = cache_->find_or_add({this, part.first_layer, block.row, block.col}, bytes);
  return part;
}

void Cube::decode(const Part& part) {
  may_decode_.acquire();
  const std::shared_ptr<void> turn(nullptr, [&](void*) { may_decode_.release(); });
  CubeDecoder decoder = cache_->take_decoder(this);
  if (!decoder) decoder = open_decoder_();
  Buffer<std::uint8_t> values(part.block.pixels() * part.layers * size_of(layout_.type));
  part.piece->strides = decoder(part.block, part.first_layer, part.layers, values.data());
  part.piece->values = std::move(values);
  cache_->keep_decoder(this, std::move(decoder));
}

/// `to` is where `window` starts, whose rows are as the file counts them.
void Cube::copy(const Part& part, int layer, const Window& window, std::uint8_t* to, std::size_t pitch) const {
  const CubeStrides& strides = part.piece->strides;
  with_type(layout_.type, [&]<class T>(T) {
    const T* first = reinterpret_cast<const T*>(part.piece->values.data()) +
                     (layer - part.first_layer) * strides.layer + (part.window.col - part.block.col) * strides.col;
    for (int row = part.window.row; row < part.window.end_row(); ++row) {
      const std::size_t rows_down = layout_.is_upside_down ? window.end_row() - 1 - row : row - window.row;
      const T* from = first + (row - part.block.row) * strides.row;
      T* into = reinterpret_cast<T*>(to) + rows_down * pitch + (part.window.col - window.col);
      if (strides.col == 1) {
        std::copy_n(from, part.window.width, into);
      } else {
        for (int col = 0; col < part.window.width; ++col) into[col] = from[col * strides.col];
      }
    }
  });
}

void Cube::read(int layer, const Window& window, std::uint8_t* to, std::size_t pitch) {
  Window in_file = window;
  if (layout_.is_upside_down) in_file.row = layout_.size.height - window.end_row();
  const auto take = [&](const Part& part, std::unique_lock<std::mutex> lock) {
    if (part.piece->values.empty()) decode(part);
    lock.unlock();
    copy(part, layer, in_file, to, pitch);
    cache_->count_as_read({this, part.first_layer, part.block.row, part.block.col},
                          part.window.pixels() * size_of(layout_.type));
  };
  // The threads want the same pieces for their dates, so each first passes over those that another is decoding.
  std::vector<Part> later;
  for (const Window& window : cut(in_file, block_)) {
    Part part = find_part(layer, window);
    if (std::unique_lock lock(part.piece->decoding, std::try_to_lock); lock) {
      take(part, std::move(lock));
    } else {
      later.push_back(std::move(part));
    }
  }
  for (const Part& part : later) take(part, std::unique_lock(part.piece->decoding));
}

}  // namespace geo::io
