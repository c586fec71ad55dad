// The part of `Scene` that hands a composite its files' blocks.

#include "geo/io/raster/scene.hpp"
#include "geo/io/raster/stored_file.hpp"

namespace geo::io {

void Scene::find_stored_files() {
  const auto suits = [](const auto& part) {
    const auto knows_nodata = [&](const Band& band) { return part->request().knows_nodata_of(band); };
    return StoredFile::suits(*part) && std::ranges::all_of(part->bands(), knows_nodata);
  };
  if (!coded_.empty() || !std::ranges::all_of(parts_, suits)) return;

  std::vector<PieceBand> as_read;
  for (const auto& part : parts_) {
    const std::size_t files_before = stored_files_.size();
    for (const int band : part->request().bands) {
      const bool shares_blocks = stored_files_.size() > files_before && part->file().is_interleaved();
      if (!shares_blocks) stored_files_.push_back(std::make_unique<StoredFile>(*part, band));
      PieceBand& added = as_read.emplace_back();
      added.sample = {static_cast<int>(stored_files_.size()) - 1, stored_files_.back()->offset_of(band)};
      for (const double nodata : part->request().nodata_of(part->file().info().bands[band])) {
        if (is_value_of(stored_files_.back()->layout().type, nodata)) added.nodata.push_back(static_cast<int>(nodata));
      }
    }
  }
  for (std::size_t band = 0; band < read_order_.size(); ++band) {
    PieceBand& added = stored_bands_.emplace_back(as_read[read_order_[band]]);
    added.scale = info_.bands[band].scale;
    added.offset = info_.bands[band].offset;
  }
}

std::optional<std::size_t> Scene::stored_bytes(const Window& window) const {
  if (stored_files_.empty()) return std::nullopt;
  std::size_t bytes = window.pixels();
  for (const auto& file : stored_files_) bytes += file->bytes_under(window);
  for (const auto& mask : masks_) {
    if (const StoredMask* stored = mask->stored()) bytes += stored->file->bytes_under(window);
  }
  return bytes;
}

void Scene::read_ahead_in(const Window& region) const {
  for (const auto& file : stored_files_) file->read_ahead_in(region);
  for (const auto& mask : masks_) {
    if (const StoredMask* stored = mask->stored()) stored->file->read_ahead_in(region);
  }
}

LayerPiece Scene::stored_piece(const Tile& wanted, const Window& part) const {
  LayerPiece piece{.window = part, .bands = stored_bands_};
  for (const auto& file : stored_files_)
    piece.window = intersection(piece.window, piece.rasters.emplace_back(file->place_under(part)).window);
  if (piece.window.empty()) return piece;

  std::optional<Tile> masked;
  for (const auto& mask : masks_) {
    if (const StoredMask* stored = mask->stored()) {
      piece.masks.push_back({{static_cast<int>(piece.rasters.size()), stored->offset}, stored->keeps});
      piece.rasters.emplace_back(stored->file->place_under(piece.window)).is_mask = true;
      continue;
    }
    if (!masked) masked = wanted_part(wanted, part);
    mask->apply(*masked);
  }
  if (masked) piece.valid = wanted_part(*masked, piece.window).valid;

  for (const double fill : possible_fills()) {
    const auto can_hold = [&](const Band& band) { return is_value_of(band.type, fill); };
    const auto is_hidden_anyway = [&](const PieceBand& band) { return std::ranges::count(band.nodata, fill) > 0; };
    if (std::ranges::all_of(info_.bands, can_hold) && std::ranges::none_of(piece.bands, is_hidden_anyway))
      piece.fills.push_back(static_cast<int>(fill));
  }
  piece.note_fill = [this](int fill) { note_fill(fill); };
  return piece;
}

}  // namespace geo::io
