#include "geo/scene/extended_source.hpp"

#include "geo/core/parallel.hpp"
#include "geo/scene/time_series.hpp"

namespace geo {

ExtendedSource::ExtendedSource(std::unique_ptr<RasterSource> scene, std::vector<Extra> extras, Hide hide,
                               std::size_t hiding_bytes, Gaps gaps)
    : DerivedSource(scene->info()),
      scene_(std::move(scene)),
      extras_(std::move(extras)),
      hide_(std::move(hide)),
      gaps_(gaps) {
  info_.reading_bytes += 2 + hiding_bytes;
  for (const auto& [source, names] : extras_) {
    for (const std::string& name : names) info_.bands.push_back(computed_band(name));
    info_.reading_bytes += pixel_bytes(source->info().bands) + source->info().mask_bytes;
    info_.decoder_bytes += source->info().decoder_bytes;
  }
}

Tile ExtendedSource::read_where(const Tile& wanted) const {
  Tile kept(wanted.window, {});
  std::ranges::copy(wanted.valid, kept.valid.begin());
  hide_(kept);
  Tile tile = scene_->read_where(kept);
  for (const Extra& extra : extras_) {
    const Tile own = extra.source->read_where(tile);
    const std::size_t first_band = tile.bands.size();
    while (tile.bands.size() < first_band + own.bands.size())
      tile.bands.emplace_back(PixelType::float32, tile.window.pixels());
    parallel_ranges(tile.window.pixels(), 1 << 16, [&](std::size_t begin, std::size_t end) {
      for (std::size_t band = 0; band < own.bands.size(); ++band) {
        load_values(own.bands[band], extra.source->info().bands[band], own.valid.data(), begin,
                    static_cast<int>(end - begin), tile.bands[first_band + band].as<float>() + begin);
      }
      std::uint8_t* valid = tile.valid.data();
      if (gaps_ == Gaps::hide_pixel)
        std::transform(valid + begin, valid + end, &own.valid[begin], valid + begin, std::bit_and());
    });
  }
  return tile;
}

void ExtendedSource::report(Warnings& warnings) const {
  scene_->report(warnings);
  for (const Extra& extra : extras_) extra.source->report(warnings);
}

SelectedBands::SelectedBands(std::unique_ptr<RasterSource> source, std::vector<int> positions)
    : DerivedSource(source->info()), source_(std::move(source)), positions_(std::move(positions)) {
  info_.bands.clear();
  for (const int position : positions_) info_.bands.push_back(source_->info().bands[position]);
  info_.reading_bytes += pixel_bytes(source_->info().bands) - pixel_bytes(info_.bands);
}

Tile SelectedBands::read_where(const Tile& wanted) const {
  Tile tile = source_->read_where(wanted);
  std::vector<Plane> chosen;
  chosen.reserve(positions_.size());
  for (const int position : positions_) {
    Plane& band = tile.bands[position];
    chosen.push_back(std::ranges::count(positions_, position) == 1 ? std::move(band) : Plane(band));
  }
  tile.bands = std::move(chosen);
  return tile;
}

}  // namespace geo
