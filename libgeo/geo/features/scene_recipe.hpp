#pragma once

#include <string>
#include <vector>

#include "geo/core/step_record.hpp"

namespace geo {

/// Without values or bits, a raster hides the pixels where it is 0, nodata or absent, unless it is a known quality
/// layer. Polygons count as 1 inside and 0 outside.
struct MaskSpec {
  std::string path;
  std::vector<double> values;  ///< that hide a pixel
  std::vector<int> bits;       ///< any of which does, counted from 0
  std::string band;            ///< by number or name; without a path, one of the scene's
  int buffer = 0;              ///< what values, bits or a quality layer hide grows by this many of the scene's pixels

  bool has_codes() const { return !values.empty() || !bits.empty(); }
};

/// The options that build a scene's steps and its grid, as they would be typed. Those that were not given are empty.
struct SceneRecipe {
  std::string period;  ///< with one, each input is an acquisition; without, the inputs are stacked as bands
  std::string from;
  std::string to;
  std::vector<std::string> statistics;
  std::string fill;
  std::vector<std::string> indices;
  StepSettings added;  ///< the files of each step that adds bands, by its option; none of the lists is empty
  std::string grid;
  std::string crs;
  std::string resolution;
  std::string crop;

  bool operator==(const SceneRecipe&) const = default;

  bool adds_bands() const { return !indices.empty() || !added.empty(); }

  std::vector<std::string> added_files() const {
    std::vector<std::string> all;
    for (const auto& [option, paths] : added) all.insert(all.end(), paths.begin(), paths.end());
    return all;
  }

  std::vector<std::string> files() const {
    std::vector<std::string> all = added_files();
    all.insert(all.end(), {grid, crop});
    std::erase(all, "");
    return all;
  }
};

}  // namespace geo
