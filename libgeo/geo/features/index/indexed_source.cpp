#include "geo/features/index/indexed_source.hpp"

#include <cmath>

#include "geo/core/parallel.hpp"
#include "geo/features/physical_values.hpp"

namespace geo {

IndexedSource::IndexedSource(std::unique_ptr<RasterSource> scene, std::shared_ptr<const IndexPlan> plan, Gaps gaps)
    : Step(scene->info()), scene_(std::move(scene)), plan_(std::move(plan)), gaps_(gaps) {
  info_.bands.resize(plan_->features);
  info_.reading_bytes += pixel_bytes(scene_->info().bands) - pixel_bytes(info_.bands) + 1;
  for (const Index& index : plan_->indices) info_.bands.push_back(computed_band(index.name()));
}

StepRecord IndexedSource::describe() const {
  StepRecord step{"index", {}, {scene_->describe()}};
  for (const Index& index : plan_->indices) step.settings["index"].push_back(index.text());
  return step;
}

void IndexedSource::compute(Tile& tile, std::size_t begin, std::size_t end, std::vector<Plane>& results) const {
  Scratch<float> values(tile.bands.size() * run_pixels);
  std::vector<double> scratch;
  std::vector<const float*> inputs;
  for (std::size_t first = begin; first < end; first += run_pixels) {
    const auto count = static_cast<int>(std::min<std::size_t>(run_pixels, end - first));
    for (std::size_t index = 0; index < results.size(); ++index) {
      inputs.clear();
      for (const std::size_t band : plan_->operands[index]) {
        float* run = &values[band * run_pixels];
        load_values(tile.bands[band], scene_->info().bands[band], tile.valid.data(), first, count, run);
        inputs.push_back(run);
      }
      float* result = results[index].as<float>() + first;
      plan_->indices[index].evaluate(inputs, count, result, scratch);
      std::uint8_t* valid = &tile.valid[first];
      for (int i = 0; gaps_ == Gaps::hide_pixel && i < count; ++i) valid[i] &= std::isnan(result[i]) ? 0 : 1;
    }
  }
}

Tile IndexedSource::read_where(const Tile& wanted) const {
  Tile tile = scene_->read_where(wanted);
  std::vector<Plane> results;
  while (results.size() < plan_->indices.size()) results.emplace_back(PixelType::float32, tile.window.pixels());
  parallel_ranges(tile.window.pixels(), 1 << 15,
                  [&](std::size_t begin, std::size_t end) { compute(tile, begin, end, results); });
  tile.bands.erase(tile.bands.begin() + static_cast<std::ptrdiff_t>(plan_->features), tile.bands.end());
  std::ranges::move(results, std::back_inserter(tile.bands));
  return tile;
}

}  // namespace geo
