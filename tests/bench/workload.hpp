#pragma once

#include <memory>
#include <string>

#include "geo/learn/fit.hpp"

namespace bench {

/// Samples from a real scene, and pixels to classify: a mosaic of that scene, or another raster.
class Workload {
 public:
  /// Without a file of `pixels`, they are a mosaic of `size`.
  Workload(const std::string& scene, const std::string& labels, const std::string& pixels, geo::Size size);

  const geo::RasterSource& pixels() const { return *pixels_; }

  /// `count` samples, or all if there are fewer.
  geo::Dataset samples(std::size_t count) const;
  geo::Model model(std::size_t count, const geo::Recipe& recipe) const;

  /// The mosaic as a DEFLATE GeoTIFF in tiles of 256, unless `creation_options` say otherwise.
  void write(const std::string& path, std::vector<std::string> creation_options) const;

  /// `count` samples as CSV: the fold that `landsift tune` puts each in, its class and its values.
  void write_folds(const std::string& path, std::size_t count) const;

 private:
  std::unique_ptr<geo::RasterSource> scene_;
  std::unique_ptr<geo::Labels> labels_;
  std::unique_ptr<geo::RasterSource> pixels_;
};

/// The searches, for each count of samples and each recipe.
void add_search_benchmarks(const Workload& workload, const std::vector<std::size_t>& sample_counts);

/// The model in this file, whose bands are those of the pixels.
void add_saved_benchmark(const Workload& workload, const std::string& path);
/// The other methods that suit any samples, with so many.
void add_method_benchmarks(const Workload& workload, std::size_t samples);

/// The filters, zoom and match, on the mosaic's first band.
void add_image_benchmarks(const Workload& workload);

}  // namespace bench
