#pragma once

#include "geo/samples/dataset.hpp"

namespace geo {

/// Makes one sample of each plot, the mean of its valid pixels, from the tiles that it is shown.
class PlotMeans {
 public:
  /// It refers to `plots`.
  PlotMeans(const RasterInfo& scene, const Plots& plots);

  /// The most that it holds between tiles.
  static std::size_t bytes_for(std::size_t plots, std::size_t bands) {
    return plots * (bands * sizeof(double) + sizeof(std::size_t) + sizeof(std::optional<Origin>));
  }

  void add(const Tile& scene);

  /// Of the plots that have all their values and a valid pixel. `name` is that of their file.
  Dataset finish(const std::string& name, Warnings& warnings) const;

 private:
  const RasterInfo& scene_;
  const Plots& plots_;
  std::vector<std::size_t> pixels_;  // the valid ones of each plot
  std::vector<double> sums_;         // [plot][band]
};

}  // namespace geo
