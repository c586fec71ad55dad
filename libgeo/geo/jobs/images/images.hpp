#pragma once

// What the jobs that turn one raster into another share.

#include "geo/io/raster/image.hpp"
#include "geo/jobs/job.hpp"
#include "geo/maps/census.hpp"

namespace geo::jobs {

struct ImageSpec {
  std::string path;
  std::vector<std::string> bands;  ///< by number or name; by default all but alpha
  std::optional<double> nodata;    ///< besides the file's own
};

struct RasterOutput {
  std::string path;
  io::RasterFormat format;
};

struct RasterResult {
  std::string device;
  Size size;
  std::vector<Band> bands;
  std::optional<Census> census;  ///< of a class map
  StageSeconds stages;
};

std::unique_ptr<io::Image> open_image(Job& job, const ImageSpec& spec);

/// Reserves the output at once, and later fills it.
class ImageWriter {
 public:
  ImageWriter(Job& job, const RasterOutput& output);

  const std::string& staged() const { return staged_; }

  /// It records the job's settings, unless the layout has those of another.
  /// `kernel` is one of `backend`'s. The file keeps the warnings that `once_read` adds too.
  RasterResult write(const RasterSource& image, const Kernel& kernel, const Backend& backend, io::RasterLayout layout,
                     const std::function<void()>& once_read = {});

 private:
  Job& job_;
  io::RasterFormat format_;
  std::string staged_;
};

}  // namespace geo::jobs
