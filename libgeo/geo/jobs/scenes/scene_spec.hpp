#pragma once

#include "geo/features/scene_recipe.hpp"
#include "geo/features/step.hpp"
#include "geo/io/raster/scene.hpp"
#include "geo/jobs/job.hpp"
#include "geo/learn/model.hpp"

namespace geo::jobs {

struct Kept;

struct SceneSpec {
  std::vector<std::string> files;  ///< rasters or products: to be stacked or, with a period, one for each acquisition
  std::vector<std::string> bands;  ///< by number or name; by default all but alpha
  io::SceneOptions reading;
  SceneRecipe recipe;
  std::string list;                ///< in place of `files`, a text file that names them
  std::string dates;               ///< a text file with the date of each band of a stack
  bool gives_mask_buffer = false;  ///< so that 0 sets a model's aside
  Gaps gaps = Gaps::hide_pixel;
  bool is_only_looked_at =
      false;                   ///< no class depends on its pixels, so a doubtful collar or a partial DEM does no harm
  bool writes_values = false;  ///< as a composite or a table of samples does, so their units must be known
  bool allows_range = false;
  bool checks_zips = true;                ///< or else the caller does, once it knows that the scene is to be read
  std::optional<MaskSpec> mask_of_model;  ///< of each acquisition, if the user gives a common one besides
  bool has_masks_of_model = false;        ///< the files of the acquisitions' masks are those that a model leads to
  std::optional<Grid> grid;               ///< of a series, in place of what the recipe makes of its files
  int opened_together = 1;                ///< so many series share the job's memory and open files

  /// The same options, for other files.
  SceneSpec of(std::vector<std::string> others) const;
  /// The mask's file, unless each acquisition has its own.
  std::string common_mask() const;
  /// The mask's options without those of a common mask, but for its buffer, which also widens clouds.
  MaskSpec own_mask() const;
  /// The band of `files` that serves as the mask, and so is no feature; may be empty.
  std::string mask_band_of(const BandCatalogue& files) const;
};

/// With its files listed, and its values checked and spelt in one way. What it leaves open is as `kept` by the model of
/// this name, if that is not null. The dates stay as they are given.
SceneSpec complete(Job& job, SceneSpec spec, const Kept* kept, const std::string& model_name);

}  // namespace geo::jobs
