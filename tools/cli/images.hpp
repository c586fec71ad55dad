#pragma once

// What the commands that turn one image into another share.

#include "geo/io/raster/image.hpp"
#include "inputs.hpp"
#include "summary.hpp"

namespace landsift {
namespace opt {

inline const Option image{.name = "image",
                          .kind = Kind::raster,
                          .value_name = "IN",
                          .help = "A raster",
                          .positional = true,
                          .required = true};

}  // namespace opt

/// With `--bands` and `--nodata`.
std::unique_ptr<geo::io::Image> open_image(Context& context);

/// Reserves the output at once, and later fills it.
class ImageOutput {
 public:
  ImageOutput(Context& context, const std::string& path);

  Summary make(const geo::RasterSource& image, const geo::Kernel& kernel, const geo::Backend* backend,
               geo::io::RasterLayout layout);

 private:
  Context& context_;
  std::string path_;
  geo::io::RasterFormat format_;
  std::string staged_;
};

}  // namespace landsift
