#pragma once

#include <string>
#include <vector>

namespace geo {

/// How the bands and the grid of a scene are made from its files. The values are as they would be typed, and those
/// that were not given are empty.
struct SceneRecipe {
  std::string period;  ///< with one, each input is an acquisition; without, the inputs are stacked as bands
  std::string from;
  std::string to;
  std::vector<std::string> statistics;
  std::string fill;

  std::vector<std::string> indices;
  std::vector<std::string> extras;
  std::string dem;

  std::string grid;
  std::string crs;
  std::string resolution;
  std::string crop;

  bool operator==(const SceneRecipe&) const = default;

  bool adds_bands() const { return !indices.empty() || !extras.empty() || !dem.empty(); }
  std::vector<std::string> files() const {
    std::vector<std::string> all = extras;
    all.insert(all.end(), {dem, grid, crop});
    std::erase(all, "");
    return all;
  }
};

}  // namespace geo
