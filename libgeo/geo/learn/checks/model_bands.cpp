#include "geo/learn/checks/model_bands.hpp"

#include <cmath>

#include "geo/catalogue/band_names.hpp"

namespace geo {
namespace {

/// Whether `feature` is `input` itself, or a statistic of it in the same units, such as "red median".
bool holds_values_of(const ModelBand& feature, const ModelBand& input) {
  if (feature.name == input.name) return true;
  const std::string& course = feature.period.empty() ? feature.name : feature.course;
  if (course.ends_with(" stddev") || course.ends_with(" count")) return false;
  return course.starts_with(input.name + ' ') || course.starts_with(input.common_name + ' ');
}

}  // namespace

ModelBand to_model_band(const Band& band, int position, double low, double high) {
  return {band.name,
          position,
          band.scale,
          band.offset,
          low,
          high,
          band.common_name,
          band.is_calibrated(),
          band.has_unknown_offset,
          band.period,
          band.course};
}

TrainedBand to_trained_band(const ModelBand& band) {
  return {{.name = band.name,
           .type = PixelType::float32,
           .scale = band.scale,
           .offset = band.offset,
           .units_from = band.calibrated ? Source::table : Source::unknown,
           .has_unknown_offset = band.unknown_offset,
           .common_name = band.common_name,
           .period = band.period,
           .course = band.course},
          band.low,
          band.high};
}

std::optional<double> darkest_sample(const Model& model, const ModelBand& input) {
  std::optional<double> darkest;
  for (const ModelBand& feature : model.bands) {
    if (!holds_values_of(feature, input)) continue;
    const double low = feature.low * feature.scale + feature.offset;
    darkest = std::min(darkest.value_or(low), low);
  }
  return darkest;
}

WantedBands wanted_by_model(const std::vector<ModelBand>& bands, int scene_bands, const std::string& product,
                            std::string name) {
  WantedBands wanted{.name = std::move(name), .product = product, .all_bands = scene_bands};
  for (const ModelBand& band : bands) {
    wanted.bands.push_back(to_trained_band(band).band);
    wanted.positions.push_back(band.position);
  }
  const BandCatalogue by_names(wanted.name, wanted.bands);
  if (product.empty()) wanted.product = by_names.product();
  for (std::size_t i = 0; i < bands.size(); ++i) {
    const bool may_add = product.empty() || is_polarisation(by_names.bands()[i].common_name);
    if (may_add && bands[i].common_name.empty()) wanted.bands[i].common_name = by_names.bands()[i].common_name;
  }
  return wanted;
}

}  // namespace geo
