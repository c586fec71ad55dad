#pragma once

// A mask without codes keeps what is not 0. Most cloud masks are the other way round, so a mask whose name or values
// suggest that is an `InputError` that asks for `--mask-values`.

#include <string>
#include <vector>

#include "geo/catalogue/product.hpp"
#include "geo/core/error.hpp"
#include "geo/features/scene_recipe.hpp"

namespace geo::io {

class RasterFile;

/// From 0. Without `--mask-band`, a file of several bands is an `InputError` unless they hide the same.
int band_of_mask(const RasterFile& file, const MaskSpec& spec);

/// The one that this band is, or without one the whole file, if `spec` has no codes; else null. That takes the name of
/// a product, or a word that only one product uses.
const QualityLayer* quality_layer_of(const RasterFile& file, std::optional<int> band, const MaskSpec& spec);

/// The same by a file's name alone.
const QualityLayer* quality_layer_named(const std::string& path);

void check_name_of_plain_mask(const std::string& path, const std::string& band_name = {});

void check_plain_mask(const RasterFile& file, int band);

/// Of the masks of a series, which are cloud masks whatever their names. `spec` has their pattern.
void check_masks_of_series(const std::vector<std::string>& paths, const MaskSpec& spec);

}  // namespace geo::io
