#include "geo/resident/views.hpp"

#include <numeric>

#include "geo/core/parallel.hpp"

namespace geo::resident {
namespace {

constexpr std::size_t one_outlier_of_picture_in = 50;
/// The features of a tile are copied from the cells, and should still be in the processor's cache when they are used.
constexpr std::size_t bytes_of_mapped_tile = std::size_t{16} << 20;

Reply picture_reply(int step, const Window& window, Plane pixels) {
  Reply reply{{{"step", step}, {"window", window_json(window)}}};
  reply.planes.push_back(std::move(pixels));
  return reply;
}

/// Sets each pixel of `picture` that the tile has to `code(its value in band)`, or to 0 where it is not valid.
template <class Code>
void encode(const Tile& tile, const Plane& band, const Code& code, Plane& picture, const Window& window) {
  band.visit([&](const auto* values) {
    for (int row = tile.window.row; row < tile.window.end_row(); ++row) {
      const std::size_t first = tile.window.offset(tile.window.col, row);
      std::uint8_t* codes = picture.as<std::uint8_t>() + window.offset(tile.window.col, row);
      for (int col = 0; col < tile.window.width; ++col)
        codes[col] = tile.valid[first + col] ? static_cast<std::uint8_t>(code(values[first + col])) : 0;
    }
  });
}

}  // namespace

View load_view(Job& job, FeatureCache& cache, const Window& part, std::size_t screen_pixels) {
  const Window seen = intersection(part, cache.info().grid.window());
  if (seen.empty()) throw InputError("{} is out of view", cache.info().name);
  // Steps are powers of two, so that the cells of one serve many scales.
  for (int step = 1;; step *= 2) {
    const int col = seen.col - seen.col % step;
    const int row = seen.row - seen.row % step;
    const Window window = thinned({col, row, seen.end_col() - col, seen.end_row() - row}, step);
    if (window.pixels() > std::max<std::size_t>(screen_pixels, 1)) continue;
    const std::vector<Window> cells = cache.cells_under(step, window);
    if (cells.size() > 1 && !cache.has_room_for(cells.size())) continue;
    return {step, window, cache.load(step, cells, job.engine().begin_task("reading").progress)};
  }
}

Reply map_view(Job& job, Mapper& mapper, FeatureCache& cache, const View& view, const MapWanted& wanted) {
  const int thinning = thinned(view.window, wanted.thinning).empty() ? 1 : wanted.thinning;
  const Window window = thinned(view.window, thinning);
  const CachedFeatures features(cache, {view.step, thinning, bytes_of_mapped_tile / pixel_bytes(cache.info().bands)});
  const MapWork work{
      .features = features, .region = window, .rules = {.confidence = wanted.shows_uncertainty}, .is_filtered = true};

  std::vector<ClassId> ids;
  for (const LandClass& land_class : mapper.model().legend) ids.push_back(land_class.id);
  const auto code_of_class = [&](double id) {
    return 1 + std::ranges::count_if(ids, [id = static_cast<ClassId>(id)](ClassId other) { return other < id; });
  };
  const auto code_of_confidence = [](double confidence) { return 255.5 - 254 * std::clamp(confidence, 0.0, 1.0); };
  Plane picture(PixelType::uint8, window.pixels());
  mapper.apply(job.engine(), work, [&](const Tile& tile) {
    if (wanted.shows_uncertainty) {
      encode(tile, tile.bands[1], code_of_confidence, picture, window);
    } else {
      encode(tile, tile.bands[0], code_of_class, picture, window);
    }
  });
  return picture_reply(view.step * thinning, window, std::move(picture));
}

Reply paint_view(const View& view, const std::vector<Band>& bands, const std::string& period, ColourStretch& stretch) {
  std::vector<int> positions;
  std::vector<Band> of_period;
  for (int position = 0; position < std::ssize(bands); ++position) {
    if (bands[position].period != period) continue;
    positions.push_back(position);
    of_period.push_back(bands[position]);
  }
  if (positions.empty()) throw UsageError("the scene has no period '{}'", period);
  std::vector<int> colours = true_colour(of_period);
  for (int& colour : colours) colour = positions[colour];

  SceneThumbnail thumbnail(view.window, std::max(view.window.width, view.window.height), colours);
  for (const FeatureCache::Cell& cell : view.cells) thumbnail.add(*cell);
  const std::size_t scene_pixels = view.window.pixels() * view.step * view.step;
  if (scene_pixels > stretch.scene_pixels || stretch.of_bands.empty())
    stretch = {scene_pixels, thumbnail.stretches(one_outlier_of_picture_in)};
  Plane picture(PixelType::uint32, view.window.pixels());
  std::ranges::copy(thumbnail.paint(stretch.of_bands).pixels, picture.as<std::uint32_t>());
  return picture_reply(view.step, view.window, std::move(picture));
}

}  // namespace geo::resident
