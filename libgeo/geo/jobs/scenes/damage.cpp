#include "geo/jobs/scenes/damage.hpp"

#include "geo/catalogue/acquisitions.hpp"
#include "geo/catalogue/band_names.hpp"
#include "geo/core/parallel.hpp"
#include "geo/io/raster/common_grid.hpp"
#include "geo/io/zip.hpp"
#include "geo/jobs/scenes/stacks.hpp"
#include "geo/pipeline/scan.hpp"

namespace geo::jobs {
namespace {

/// Those of the model that it has, or else those that the options may use.
std::vector<int> bands_to_try(const io::BandStack& files, const SceneSpec& spec, const Preparation* kept) {
  const std::string mask_band = spec.mask_band_of(files);
  if (!kept) {
    if (Warnings repeated; spec.bands.empty()) files.check_complete(repeated);
    return files.choose(spec.recipe.indices.empty() ? spec.bands : std::vector<std::string>(), mask_band);
  }
  const auto [missing, missing_files] = files.missing();
  std::set<int> positions;
  for (const ModelBand& band : kept->inputs) {
    if (const std::vector<int> lost = bands_measuring(missing, band.common_name); !lost.empty())
      throw UnreadableError("{} lacks {}", files.name(), missing_files[lost[0]]);
    const std::vector<int> own = bands_measuring(files.bands(), band.common_name);
    if (own.empty()) return files.choose({}, mask_band);
    positions.insert(own.begin(), own.end());
  }
  return {positions.begin(), positions.end()};
}

void read_throughout(const Job& job, Delivery delivery, const SceneSpec& spec, const io::MaskFiles* masks,
                     const Preparation* kept) {
  io::SceneOptions reading = spec.reading;
  reading.mask = spec.own_mask();
  if (masks) io::set_aside(delivery, reading.mask.path = masks->of(delivery));
  io::BandStack files(delivery.name, {delivery});
  files.find_quality_bands(false);
  const std::vector<int> positions = bands_to_try(files, spec, kept);
  files.open(positions);
  files.check_sizes(positions);

  Warnings repeated;
  if (!(spec.recipe.grid + spec.recipe.crop).empty())
    reading.grid = io::common_grid({files.finest(positions)}, spec.recipe, repeated);
  reading.readers = io::Readers{1};
  const io::Scene scene(std::move(files), positions, reading, repeated);
  io::check_zipped(scene.paths());
  scan({scene.info(), {&scene}}, job.budget().shared_by(thread_count()).without_refusal(),
       [&](const Window& window) { scene.read(window); });
}

}  // namespace

std::size_t leave_out_damaged(Job& job, std::vector<Delivery>& found, const SceneSpec& spec, const io::MaskFiles* masks,
                              const Preparation* kept) {
  for_each_acquisition(found.size(), false, [&](std::size_t i) {
    try {
      if (!found[i].files.empty()) read_throughout(job, found[i], spec, masks, kept);
    } catch (const UnreadableError& error) {
      found[i].damage = error.what();
    } catch (const UsageError&) {
      // The options may be for another sensor's bands.
    } catch (const InputError&) {
      // It can be read, and does not fit. Opening the series will say so, if it matters there.
    }
  });
  const auto is_damaged = [](const Delivery& delivery) { return !delivery.damage.empty(); };
  if (std::ranges::all_of(found, is_damaged)) throw InputError("no acquisition can be read: {}", found[0].damage);
  for (const Delivery& delivery : found) {
    if (is_damaged(delivery)) job.warnings().add("{} is left out: {}", delivery.name, delivery.damage);
  }
  const std::size_t count = std::erase_if(found, is_damaged);
  sort_by_time(found);
  return count;
}

}  // namespace geo::jobs
