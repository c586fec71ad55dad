#include "geo/samples/plot_means.hpp"

#include "geo/core/text.hpp"

namespace geo {

Dataset plot_means(const Plots& plots, const RunSums& sums, const RasterInfo& scene, const std::string& name,
                   Warnings& warnings) {
  std::vector<std::optional<Origin>> first_pixels(plots.titles.size());
  for (const Run& run : plots.runs) {
    if (!first_pixels[run.owner]) first_pixels[run.owner] = Origin{run.begin, run.row, run.owner};
  }

  Dataset samples{.features = Matrix(plots.titles.size(), sums.columns()),
                  .sources = {{scene.name, scene.grid.transform.value_or(Affine{})}}};
  std::vector<std::uint32_t> kept;
  std::size_t outside = 0;
  for (std::uint32_t plot = 0; plot < plots.titles.size(); ++plot) {
    if (!plots.is_wanted[plot]) continue;
    if (!first_pixels[plot]) {
      ++outside;
    } else if (sums.pixels(plot) == 0) {
      ++samples.on_nodata;
    } else if (plots.is_complete[plot]) {
      sums.describe(plot, samples.features.row(kept.size()));
      samples.origins.push_back(*first_pixels[plot]);
      samples.titles.push_back(plots.titles[plot]);
      kept.push_back(plot);
    }
  }
  samples.features.keep_first(kept.size());
  samples.targets = Quantities{plots.quantities.names, select_rows(plots.quantities.values, kept)};

  if (outside > 0)
    warnings.add("{} of {} left out: outside {}, or without a place", counted(outside, "plot"), name, scene.name);
  if (samples.on_nodata > 0)
    warnings.add("{} of {} left out: on nodata, or masked", counted(samples.on_nodata, "plot"), name);
  return samples;
}

}  // namespace geo
