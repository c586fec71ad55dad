#pragma once

#include "geo/image/pattern.hpp"
#include "inputs.hpp"

namespace landsift {
namespace opt {

inline const Option template_file{.name = "template",
                                  .kind = Kind::raster,
                                  .value_name = "FILE",
                                  .help = "A square picture of the object; its nodata, mask or alpha hides background"};
inline const Option template_at{.name = "template-at",
                                .kind = Kind::integer,
                                .value_name = "COL ROW SIZE",
                                .help = "Cut the template from the image, around this pixel",
                                .minimum = 0,
                                .maximum = geo::limits::raster_side,
                                .arity = Arity::fixed};

}  // namespace opt

/// The template that the call names, with the bands of `image`.
geo::Pattern read_template(Context& context, const OpenScene& image);

/// The side of the template at `scale`, which fits the limit and the image.
int scaled_size(const geo::Pattern& pattern, double scale, const geo::RasterInfo& image);

}  // namespace landsift
