#pragma once

#include <variant>

#include "geo/image/pattern.hpp"
#include "geo/jobs/label_options.hpp"

namespace geo::jobs {

/// A square of the image, around a pixel.
struct TemplateCut {
  int col = 0;
  int row = 0;
  int size = 0;
};

/// A file, or a part of the image.
using TemplateSource = std::variant<std::string, TemplateCut>;

/// The template with the bands of `image`. `nodata` counts besides a file's own.
Pattern read_template(Job& job, const TemplateSource& source, const OpenScene& image, std::optional<double> nodata);

/// The side of the template at `scale`, which fits the limit and the image.
int scaled_size(const Pattern& pattern, double scale, const RasterInfo& image);

}  // namespace geo::jobs
