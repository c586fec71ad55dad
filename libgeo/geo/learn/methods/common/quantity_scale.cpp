#include "geo/learn/methods/common/quantity_scale.hpp"

#include <algorithm>
#include <cmath>

namespace geo {

StandardQuantities::StandardQuantities(const Quantities& measured)
    : values(measured.values.columns, static_cast<int>(measured.values.rows)) {
  const std::size_t samples = measured.values.rows;
  for (std::size_t quantity = 0; quantity < values.rows; ++quantity) {
    const auto value = [&](std::size_t sample) -> double { return measured.values.row(sample)[quantity]; };
    double sum = 0;
    for (std::size_t sample = 0; sample < samples; ++sample) sum += value(sample);
    const double mean = means.emplace_back(sum / static_cast<double>(samples));
    double squares = 0;
    for (std::size_t sample = 0; sample < samples; ++sample) squares += (value(sample) - mean) * (value(sample) - mean);
    const double deviation = deviations.emplace_back(std::sqrt(squares / static_cast<double>(samples)));
    for (std::size_t sample = 0; sample < samples; ++sample)
      values.row(quantity)[sample] = deviation > 0 ? static_cast<float>((value(sample) - mean) / deviation) : 0;
  }
}

void keep_ranges(Model& model, const Quantities& measured) {
  Matrix& ranges = model.arrays["ranges"].emplace<Matrix>(measured.values.columns, 2);
  for (std::size_t quantity = 0; quantity < ranges.rows; ++quantity) {
    float* range = ranges.row(quantity);
    range[0] = range[1] = measured.values.row(0)[quantity];
    for (std::size_t sample = 0; sample < measured.values.rows; ++sample) {
      range[0] = std::min(range[0], measured.values.row(sample)[quantity]);
      range[1] = std::max(range[1], measured.values.row(sample)[quantity]);
    }
  }
}

bool has_sound_ranges(const Model& model) {
  return model.quantities.empty() || model.has_matrix("ranges", model.quantities.size(), 2);
}

}  // namespace geo
