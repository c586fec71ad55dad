#include "geo/samples/plot_means.hpp"

#include "geo/core/text.hpp"
#include "geo/math/feature.hpp"

namespace geo {

PlotMeans::PlotMeans(const RasterInfo& scene, const Plots& plots)
    : scene_(scene), plots_(plots), pixels_(plots.titles.size()), sums_(pixels_.size() * scene.bands.size()) {}

void PlotMeans::add(const Tile& scene) {
  const std::size_t bands = scene.bands.size();
  std::vector<std::uint32_t> pixels;
  std::vector<int> owners;
  const auto add_listed = [&] {
    const std::vector<Plane> picked = pick(scene, pixels);
    for (std::size_t i = 0; i < pixels.size(); ++i) {
      ++pixels_[owners[i]];
      for (std::size_t band = 0; band < bands; ++band) sums_[owners[i] * bands + band] += picked[band].at(i);
    }
    pixels.clear();
    owners.clear();
  };
  constexpr std::size_t pixels_at_once = 4096;
  for_each_run(plots_.runs, scene.window, [&](std::size_t first, int length, int plot) {
    for (std::size_t pixel = first; pixel < first + length; ++pixel) {
      if (!scene.valid[pixel]) continue;
      pixels.push_back(pixel);
      owners.push_back(plot);
    }
    if (pixels.size() >= pixels_at_once) add_listed();
  });
  add_listed();
}

Dataset PlotMeans::finish(const std::string& name, Warnings& warnings) const {
  std::vector<std::optional<Origin>> first_pixels(pixels_.size());
  for (const Run& run : plots_.runs) {
    if (!first_pixels[run.owner]) first_pixels[run.owner] = Origin{run.begin, run.row, run.owner};
  }

  Dataset samples{.features = Matrix(pixels_.size(), static_cast<int>(scene_.bands.size())),
                  .sources = {{scene_.name}}};
  std::vector<std::uint32_t> kept;
  std::size_t outside = 0;
  for (std::uint32_t plot = 0; plot < pixels_.size(); ++plot) {
    if (!plots_.is_wanted[plot]) continue;
    if (!first_pixels[plot]) {
      ++outside;
    } else if (pixels_[plot] == 0) {
      ++samples.on_nodata;
    } else if (plots_.is_complete[plot]) {
      const std::span sums(&sums_[plot * scene_.bands.size()], scene_.bands.size());
      const auto mean = [&](double sum) { return math::bounded(sum / static_cast<double>(pixels_[plot])); };
      std::ranges::transform(sums, samples.features.row(kept.size()), mean);
      samples.origins.push_back(*first_pixels[plot]);
      samples.titles.push_back(plots_.titles[plot]);
      kept.push_back(plot);
    }
  }
  samples.features.keep_first(kept.size());
  samples.targets = Quantities{plots_.quantities.names, select_rows(plots_.quantities.values, kept)};

  if (outside > 0)
    warnings.add("{} of {} left out: outside {}, or without a place", counted(outside, "plot"), name, scene_.name);
  if (samples.on_nodata > 0)
    warnings.add("{} of {} left out: on nodata, or masked", counted(samples.on_nodata, "plot"), name);
  return samples;
}

}  // namespace geo
