#pragma once

#include "geo/core/error.hpp"
#include "geo/core/raster.hpp"
#include "geo/learn/model.hpp"

namespace geo {

struct OfferedBands {
  std::string scene;
  std::vector<std::string> names;  ///< of all its bands
  std::vector<int> usable;         ///< the positions that the user chose, or else all but alpha
  bool chosen_by_user = false;
};

/// The position of the band that stands for each of the model's: by name if the scene has them all, else by position.
std::vector<int> match_bands(const Model& model, const std::string& model_name, const OfferedBands& offered,
                             Warnings& warnings);

}  // namespace geo
