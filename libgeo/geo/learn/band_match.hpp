#pragma once

// Which bands of a scene stand for a model's, and in which units.

#include "geo/core/error.hpp"
#include "geo/core/raster.hpp"
#include "geo/learn/model.hpp"

namespace geo {

/// The bands of a scene that a model was trained on.
struct TrainedBands {
  const std::vector<ModelBand>& bands;
  int scene_bands;  ///< how many that scene had, chosen or not
  const std::string& product;
};

struct OfferedBands {
  std::string scene;
  std::string product;          ///< may be empty
  std::vector<Band> bands;      ///< all that it has
  std::vector<int> usable;      ///< the positions that the user chose, or else those that are used by default
  std::vector<int> on_request;  ///< those that are used only if the model has them
  bool chosen_by_user = false;
  std::vector<Band> missing;  ///< that its product should have
  std::vector<std::string> missing_files;
};

/// The position of the band that stands for each of the model's. If either side is a known product and both have
/// common names, those decide. Otherwise it is by name if the scene has them all, and else by position.
std::vector<int> match_bands(const TrainedBands& model, const std::string& model_name, const OfferedBands& offered,
                             Warnings& warnings);

/// Snow and cloud can be above 1.
inline constexpr double brightest_reflectance = 2;

/// Whether the samples of a band without units were physical values, and not such codes as `product_band` stores.
bool was_physical(const ModelBand& trained, const Band& product_band);

/// Whether a `value` of a band without units is more like the samples' physical values than like their stored ones.
bool is_physical(double value, const ModelBand& trained);

}  // namespace geo
