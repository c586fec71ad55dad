#include "geo/learn/model.hpp"

#include <numeric>

#include "geo/catalogue/band_names.hpp"
#include "geo/core/error.hpp"
#include "geo/samples/run_sums.hpp"

namespace geo {

bool Model::has_matrix(const std::string& name, std::size_t rows, std::size_t columns) const {
  const auto* matrix = find<Matrix>(name);
  return matrix && matrix->rows == rows && static_cast<std::size_t>(matrix->columns) == columns &&
         std::ranges::all_of(matrix->values, [](float value) { return std::abs(value) <= math::largest_feature; });
}

std::vector<Band> Model::scene_inputs() const {
  std::vector<Band> all;
  all.reserve(bands.size());
  for (const ModelBand& band : bands)
    all.push_back({band_label(band.name, band.position), PixelType::float32, std::nullopt, band.scale, band.offset});
  return all;
}

std::vector<Band> Model::inputs() const {
  const std::vector<Band> filtered = recipe.spatial.bands_after(scene_inputs());
  return recipe.is_of_parcels ? with_deviations(filtered) : filtered;
}

void check_is_of_pixels(const Model& model, const std::string& name) {
  if (model.recipe.is_of_parcels)
    throw UsageError("{} is of parcels and cannot map pixels; give it to landsift classify with {}", name,
                     option("parcels"));
}

std::vector<std::string> Model::feature_names() const {
  const std::vector<Band> all = inputs();
  std::vector<std::string> names(scaling.features());
  for (std::size_t i = 0; i < names.size(); ++i)
    names[i] = scaling.axes.empty() ? all[scaling.rules[i].band].name : "discriminant " + std::to_string(i + 1);
  return names;
}

std::size_t Model::sample_count() const { return std::reduce(class_sizes.begin(), class_sizes.end()); }

}  // namespace geo
