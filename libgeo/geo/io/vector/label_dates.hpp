#pragma once

#include "geo/io/labels.hpp"

namespace geo::io {

/// An `InputError` if features that lie on `grid` say that they hold in another season than `spec.season`, or in
/// several. A field of one year's crop would else be learnt from another year's pixels.
void check_label_dates(const FeatureTable& table, const LabelSpec& spec, const Grid& grid);

}  // namespace geo::io
