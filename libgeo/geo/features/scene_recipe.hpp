#pragma once

#include "geo/core/step_record.hpp"

namespace geo {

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
