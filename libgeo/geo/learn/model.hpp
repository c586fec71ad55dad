#pragma once

#include <map>
#include <variant>
#include "geo/core/labels.hpp"
#include "geo/core/matrix.hpp"
#include "geo/core/training_marks.hpp"
#include "geo/features/scene_recipe.hpp"
#include "geo/learn/file/kept_file.hpp"
#include "geo/learn/recipe.hpp"
#include "geo/samples/size.hpp"

namespace geo {

/// A band of the training scene.
struct ModelBand {
  std::string name;
  int position = 0;  ///< among all the bands of that scene, from 0
  double scale = 1;
  double offset = 0;
  double low = 0;  ///< the samples' 1st and 99th percentiles, as stored
  double high = 0;
  std::string common_name;  ///< may be empty
  bool calibrated = false;  ///< its scale and offset came from its product or from the user, rather than from its file
  bool unknown_offset = false;  ///< its product may have had one, and none was taken
  std::string period;           ///< these two are as in `Band`
  std::string course;

  bool has_units() const { return calibrated || scale != 1 || offset != 0; }
};

/// What a model's steps read, if its bands are more than those of a scene's files.
struct Preparation {
  MaskSpec mask;                  ///< only one that each acquisition has for itself
  std::vector<ModelBand> inputs;  ///< what is read of each acquisition; `low` and `high` are one typical value
  int features = 0;               ///< so many of those are features themselves, and the rest only serve indices
  int scene_bands = 0;            ///< how many bands the first acquisition had
  double pixel_metres = 0;        ///< the side of the pixels, unless they were the scene's own
  std::vector<KeptFile> files;
  std::map<std::string, std::string> mask_checksums;  ///< of the masks in training, by a hash of their dates and names
};

using ModelArray = std::variant<Matrix, Buffer<std::uint16_t>, Buffer<std::uint32_t>>;

/// All that it takes to classify a scene.
struct Model {
  Recipe recipe;
  std::vector<ModelBand> bands;
  int scene_bands = 0;  ///< how many the training scene had, chosen or not
  std::string product;  ///< of the training scene, such as "Landsat 8 Level-2"; empty if it is unknown
  std::optional<Preparation> preparation;
  StepRecord steps;  ///< that make its inputs, the recipe's filters included
  Legend legend;
  std::vector<std::size_t> class_sizes;      ///< how many samples each class had, or all if there is none
  Scaling scaling;                           ///< of `inputs()`
  std::map<std::string, ModelArray> arrays;  ///< what the method has learnt, under names of its own
  std::vector<Model> members;           ///< of joined methods, which hold the arrays; they have no bands of their own
  std::vector<std::string> quantities;  ///< what it estimates, if it does; it then has no classes
  std::optional<double> out_of_bag;     ///< a forest's accuracy on the samples that its trees left out
  std::vector<double> importances;      ///< of each feature, if the method tells
  TrainingMarks training_marks;
  std::optional<std::uint32_t> checksum;  ///< of the file that it was read from

  /// Null unless there is an array of that name and type.
  template <class Array>
  const Array* find(const std::string& name) const {
    return arrays.contains(name) ? std::get_if<Array>(&arrays.at(name)) : nullptr;
  }

  template <class Array>
  const Array& array(const std::string& name) const {
    return std::get<Array>(arrays.at(name));
  }

  /// Whether there is one of this name and shape, whose values are no larger than features.
  bool has_matrix(const std::string& name, std::size_t rows, std::size_t columns) const;

  /// The least and the greatest value of each quantity in turn. Empty unless its method keeps them.
  Buffer<float> ranges() const { return find<Matrix>("ranges") ? array<Matrix>("ranges").values : Buffer<float>(); }

  /// The training scene's bands, before and after the recipe's filters. Parcels then have their deviations too.
  std::vector<Band> scene_inputs() const;
  std::vector<Band> inputs() const;
  std::vector<std::string> feature_names() const;
  std::size_t sample_count() const;
  ModelSize size() const { return {sample_count(), scaling.features(), legend.size(), quantities.size()}; }
};

/// The kind of the last step of a model of parcels.
inline constexpr const char* parcels_step = "parcels";

/// A `UsageError` if it is a model of parcels. `name` is for the message.
void check_is_of_pixels(const Model& model, const std::string& name);

}  // namespace geo
