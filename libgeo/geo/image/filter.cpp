#include "geo/image/filter.hpp"

#include <fmt/format.h>

#include "geo/catalogue/band_names.hpp"

namespace geo {

using Work = FilterStep::Work;

int Filtering::halo() const {
  int size = 1;
  for (const FilterStep& step : steps()) size = std::max(size, step.size);
  return size / 2;
}

std::vector<FilterStep> Filtering::steps() const {
  const int count = static_cast<int>(bands.size());
  const auto step_for = [&](int band) -> FilterStep {
    switch (filter.kind) {
      case FilterKind::median: return {Work::median, filter.size, band, band};
      case FilterKind::mean: return {Work::moments, filter.size, band, band};
      case FilterKind::stddev: return {Work::moments, filter.size, band, -1, band};
      case FilterKind::gradient: return {Work::gradient, 3, band, band};
      case FilterKind::log: return {Work::log, log_size(filter.sigma), band, band};
      case FilterKind::majority: return {band == 0 ? Work::majority : Work::copy, filter.size, band, band};
      default: return {Work::copy, 1, band, band};
    }
  };
  std::vector<FilterStep> all(count);
  for (int band = 0; band < count; ++band) all[band] = step_for(band);
  for (int first = count; const int size : filter.windows) {
    for (int band = 0; band < count; ++band)
      all.push_back({Work::moments, size, band, first + band, first + count + band});
    first += 2 * count;
  }
  return all;
}

std::vector<Band> Filtering::output_bands() const {
  std::vector<Band> outputs(bands.size() * (1 + 2 * filter.windows.size()));
  for (const FilterStep& step : steps()) {
    const Band& band = bands[step.input];
    const auto name = [&](const char* what) {
      if (filter.kind != FilterKind::context) return band.name;
      return fmt::format("{} {} {}", band_label(band.name, step.input), what, step.size);
    };
    // Differences between pixels lose the band's offset.
    if (step.deviation >= 0) outputs[step.deviation] = {name("stddev"), PixelType::float32, NAN, std::abs(band.scale)};
    if (step.output < 0) continue;
    Band& output = outputs[step.output];
    if (step.work == Work::moments) {
      output = {name("mean"), PixelType::float32, NAN, band.scale, band.offset};
    } else if (step.work != Work::gradient && step.work != Work::log) {
      output = band;
    } else if (filter.threshold) {
      output = {band.name, PixelType::uint8, 255};
    } else {
      output = {band.name, PixelType::float32, NAN, step.work == Work::log ? band.scale : std::abs(band.scale)};
    }
  }
  return outputs;
}

std::vector<double> Filtering::log_taps() const {
  if (filter.kind != FilterKind::log) return {};
  const int radius = log_size(filter.sigma) / 2;
  const double variance = filter.sigma * filter.sigma;
  const auto bell = [&](int x) { return math::exp_of_negative(x * x / (2 * variance)); };
  double total = 0;
  for (int x = -radius; x <= radius; ++x) total += bell(x);
  std::vector<double> taps;
  for (int x = -radius; x <= radius; ++x) {
    taps.push_back(bell(x) / total);
    taps.push_back(bell(x) / total * (x * x - variance) / (variance * variance));
  }
  return taps;
}

}  // namespace geo
