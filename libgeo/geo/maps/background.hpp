#pragma once

#include "geo/core/labels.hpp"
#include "geo/pipeline/budget.hpp"

namespace geo {

/// The labels, with a class of this name for what they leave unlabelled within the box round their pixels. It is the
/// class that they or `legend` call so, or else a new one. Like a raster, the result has no features.
std::unique_ptr<Labels> with_background(std::unique_ptr<Labels> labels, const std::string& name, const Legend& legend,
                                        const Budget& budget, Warnings& warnings);

}  // namespace geo
