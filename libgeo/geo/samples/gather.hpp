#pragma once

#include "geo/pipeline/scan.hpp"
#include "geo/samples/dataset.hpp"
#include "geo/samples/run_sums.hpp"

namespace geo {

struct SampleOptions {
  std::optional<std::size_t> most = 1'000'000;  ///< none: all
  std::optional<std::size_t> most_per_class;
  std::uint64_t seed = 0;
  Budget budget;
  std::size_t most_labelled = 0;  ///< a bound on the labelled pixels, if one is known; it spares growing the lists
  bool needs_two_classes = true;
  Progress progress;
  bool is_one_of_several = false;  ///< seasons, which are pooled; it may then have no samples, and any classes
};

/// The most that sampling holds beside its tiles, to make a data set of this size from so many `labelled` pixels.
std::size_t sampling_bytes(const ModelSize& size, std::size_t labelled);

/// The pass that sampling makes. `labels` may be null.
Scan sampling_scan(const RasterSource& scene, const Labels* labels);

/// The samples that `labels` give of the scene: one for each plot, or else pixels, which are drawn by `options`. It
/// reads only the labelled parts, and holds only about twice as much as it returns. No samples are an `InputError`.
Dataset gather(const RasterSource& scene, const Labels& labels, const SampleOptions& options, Warnings& warnings);

/// Shows `sums` the parts of the scene that its runs lie in.
void sum_runs(const RasterSource& scene, RunSums& sums, const SampleOptions& options, Warnings& warnings);

/// Up to `options.most` of the scene's valid pixels, drawn at random, as samples of one class.
Dataset draw_pixels(const RasterSource& scene, const SampleOptions& options);

/// Which rows of a table to keep, in rising order: those of lowest random rank, in each class and then in all, as for
/// the pixels of a scene.
std::vector<std::size_t> draw_rows(const Classes& classes, const SampleOptions& options, Warnings& warnings);

/// Keeps only those, of the samples of a table or of several seasons.
void keep_drawn(Dataset& samples, const SampleOptions& options, Warnings& warnings);

/// What `gather` does about the classes of one season, for those of several. `labelled` are all that the labels called
/// `name` have.
void settle_classes(Classes& classes, const Legend& labelled, const std::string& name, const SampleOptions& options,
                    Warnings& warnings);

}  // namespace geo
