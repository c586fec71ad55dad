#pragma once

#include <optional>
#include <vector>

#include "geo/core/error.hpp"
#include "geo/core/labels.hpp"
#include "geo/core/matrix.hpp"
#include "geo/learn/signature.hpp"
#include "geo/pipeline/scan.hpp"

namespace geo {

struct SamplePlace {
  int col = 0;
  int row = 0;
  int feature = -1;  ///< -1 in a label raster
};

/// Valid labelled pixels, row by row.
struct Samples {
  Matrix values;                       ///< a column for each band, as stored
  std::vector<std::uint16_t> classes;  ///< index into the legend
  std::vector<SamplePlace> places;
  Legend legend;                        ///< the classes that have samples
  std::vector<std::uint64_t> labelled;  ///< each class's valid pixels, before any were drawn
  std::uint64_t on_nodata = 0;          ///< labelled pixels that are not valid in the scene
};

struct SampleOptions {
  std::optional<std::size_t> most = 1'000'000;  ///< none: all
  std::optional<std::size_t> most_per_class;
  std::uint64_t seed = 0;
  Budget budget;
};

/// The pass that sampling makes. `labels` may be null.
Scan sampling_scan(const RasterSource& scene, const Labels* labels);

/// Reads only the labelled parts of the scene, and holds only about twice as many pixels as it returns.
/// Fewer than two classes are an `InputError`.
Samples collect_samples(const RasterSource& scene, const Labels& labels, const SampleOptions& options,
                        Warnings& warnings);

/// Up to `options.most` of the scene's valid pixels, drawn at random, as samples of one class.
Samples draw_pixels(const RasterSource& scene, const SampleOptions& options);

/// Of the first columns, those of `bands`.
Signatures signatures_of(const Samples& samples, const std::vector<Band>& bands);

}  // namespace geo
