#pragma once

// Whether a scene's values are those that a model knows.

#include "geo/core/error.hpp"
#include "geo/learn/model.hpp"

namespace geo {

/// Whether most of `pixels`, which are of `scene`, lie far outside the model's samples, as other units would put them.
bool is_out_of_range(const Matrix& pixels, const RasterInfo& scene, const Model& model);

/// The `InputError` for such pixels, with their figures.
[[noreturn]] void refuse_range(const Matrix& pixels, const RasterInfo& scene, const Model& model);

/// The same check before a long pass, on a few small windows. Each may cost the decoding of a large
/// block, so the first ends it if it is in range. So does any other if all of the scene `is_checked_later`.
void check_range_early(const RasterSource& scene, const Model& model, bool is_checked_later);

/// A pass over a smaller region ends soon enough by itself.
inline bool is_worth_early_check(const Window& region) { return region.pixels() > std::size_t{1} << 20; }

/// Each band's median in a few small windows, as a share of the way through its samples' range. It is empty if those
/// windows have no valid pixel.
std::vector<double> levels_of_bands(const RasterSource& scene, const Model& model);

/// Names the bands whose values are unlike the samples', as in another season, with the figures.
void warn_if_unlike(const Matrix& pixels, const RasterInfo& scene, const Model& model, Warnings& warnings);

}  // namespace geo
