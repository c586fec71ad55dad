#include "geo/features/extend/extended_source.hpp"

#include <numeric>

#include "geo/core/error.hpp"
#include "geo/core/findings.hpp"
#include "geo/core/parallel.hpp"
#include "geo/features/physical_values.hpp"

namespace geo {

namespace {

constexpr double negligible_lack = 0.01;

std::size_t count_valid(const Tile& tile) { return std::reduce(tile.valid.begin(), tile.valid.end(), std::size_t{0}); }

}  // namespace

ExtendedSource::ExtendedSource(std::unique_ptr<RasterSource> scene, std::vector<Extra> extras, Hide hide,
                               std::size_t hiding_bytes, Gaps gaps)
    : Step(scene->info()),
      scene_(std::move(scene)),
      extras_(std::move(extras)),
      hide_(std::move(hide)),
      gaps_(gaps),
      coverage_{.lacking = std::vector<std::size_t>(extras_.size())} {
  info_.reading_bytes += 2 + hiding_bytes;
  for (const auto& [source, names, settings] : extras_) {
    for (std::size_t band = 0; band < names.size(); ++band) {
      Band& own = info_.bands.emplace_back(computed_band(names[band]));
      own.has_unknown_offset = source->info().bands[band].has_unknown_offset;
    }
    info_.reading_bytes += pixel_bytes(source->info().bands) + source->info().mask_bytes;
    info_.decoder_bytes += source->info().decoder_bytes;
  }
}

StepRecord ExtendedSource::describe() const {
  if (extras_.empty()) return scene_->describe();
  StepRecord step{"extend", {}, {scene_->describe()}};
  for (const Extra& extra : extras_) step.inputs.emplace_back(extra.source->describe()).settings = extra.settings;
  return step;
}

Tile ExtendedSource::read_where(const Tile& wanted) const {
  Tile kept = wanted_part(wanted, wanted.window);
  hide_(kept);
  Tile tile = scene_->read_where(kept);
  if (extras_.empty()) return tile;
  const std::size_t valid_in_scene = count_valid(tile);
  std::vector<std::size_t> lacking;
  for (const Extra& extra : extras_) {
    const Tile own = extra.source->read_where(tile);
    lacking.push_back(std::transform_reduce(
        tile.valid.begin(), tile.valid.end(), own.valid.begin(), std::size_t{0}, std::plus(),
        [](std::uint8_t is_wanted, std::uint8_t is_there) -> std::size_t { return is_wanted > is_there; }));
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
  const std::size_t asked_for = count_valid(wanted);
  const std::scoped_lock lock(mutex_);
  coverage_.wanted += asked_for;
  coverage_.valid += valid_in_scene;
  std::ranges::transform(coverage_.lacking, lacking, coverage_.lacking.begin(), std::plus());
  return tile;
}

ExtendedSource::Coverage ExtendedSource::take_coverage() const {
  const std::scoped_lock lock(mutex_);
  return std::exchange(coverage_, {.lacking = std::vector<std::size_t>(extras_.size())});
}

std::string ExtendedSource::describe_lack(const Coverage& coverage, std::size_t extra, double share) const {
  const double lack = static_cast<double>(coverage.lacking[extra]) / static_cast<double>(coverage.valid);
  if (!(lack > share)) return "";
  return fmt::format("{} has no value in {:.1f}% of the valid pixels {} {}", extras_[extra].source->info().name,
                     100 * lack, coverage.wanted >= info_.grid.window().pixels() ? "of" : "that were read of",
                     info_.name);
}

void ExtendedSource::refuse_lack(const Coverage& coverage, double share) const {
  for (std::size_t extra = 0; extra < extras_.size(); ++extra) {
    if (const std::string lack = describe_lack(coverage, extra, share); !lack.empty())
      throw InputError("{}; give one that covers the scene or, to leave those out, {}", lack,
                       option("allow", "partial"));
  }
}

void ExtendedSource::refuse_partial_extras(const std::vector<Window>& windows) {
  refuses_partial_ = true;
  const auto has_gap = [&](const Window& window) {
    return std::ranges::any_of(
        extras_, [&](const Extra& extra) { return count_valid(extra.source->read(window)) < window.pixels(); });
  };
  if (std::ranges::none_of(windows, has_gap)) return;  // without reading the scene, which is the slower
  for (const Window& window : windows) read(window);
  const Coverage coverage = take_coverage();
  constexpr double beyond_doubt = 0.1;  // from a sample
  refuse_lack(coverage, coverage.wanted >= info_.grid.window().pixels() ? negligible_lack : beyond_doubt);
}

void ExtendedSource::exchange(Findings& findings) const {
  scene_->exchange(findings);
  for (const Extra& extra : extras_) extra.source->exchange(findings);
  findings.exchange(coverage_.wanted);
  findings.exchange(coverage_.valid);
  findings.exchange(coverage_.lacking);
}

void ExtendedSource::report(Warnings& warnings) const {
  scene_->report(warnings);
  for (const Extra& extra : extras_) extra.source->report(warnings);
  const Coverage coverage = take_coverage();
  if (refuses_partial_ && coverage.wanted >= info_.grid.window().pixels()) refuse_lack(coverage, negligible_lack);
  for (std::size_t extra = 0; extra < extras_.size(); ++extra) {
    if (const std::string lack = describe_lack(coverage, extra, negligible_lack); !lack.empty())
      warnings.add("{}", lack);
  }
}

SelectedBands::SelectedBands(std::unique_ptr<RasterSource> source, std::vector<int> positions)
    : Step(source->info()), source_(std::move(source)), positions_(std::move(positions)) {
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
