#include "geo/samples/dataset.hpp"

#include <algorithm>
#include <cmath>

#include "geo/catalogue/band_names.hpp"

namespace geo {
namespace {

/// The id that `own` has in `pooled`, to which it is added if it is new.
ClassId pooled_id(LandClass own, Legend& pooled) {
  if (own.id_is_made_up) {
    if (const LandClass* same = pooled.find_name(own.name)) return same->id;
    while (pooled.find(own.id)) ++own.id;
  }
  if (!pooled.find(own.id)) pooled.set(own);
  return own.id;
}

}  // namespace

std::vector<std::size_t> Dataset::class_sizes() const {
  std::vector<std::size_t> sizes(legend.size());
  for (const std::uint16_t index : classes) ++sizes[index];
  return sizes;
}

Matrix select_rows(const Matrix& matrix, std::span<const std::uint32_t> rows) {
  Matrix part(rows.size(), matrix.columns);
  for (std::size_t i = 0; i < rows.size(); ++i) std::copy_n(matrix.row(rows[i]), matrix.columns, part.row(i));
  return part;
}

Dataset pool(const std::vector<Dataset>& parts) {
  Dataset all{.bands = parts.at(0).bands, .sources = {}};
  std::size_t rows = 0;
  for (const Dataset& part : parts) {
    if (part.features.columns != parts[0].features.columns)
      throw InputError("{} and {} have different numbers of bands", parts[0].sources[0].name, part.sources[0].name);
    rows += part.features.rows;
  }
  // Ids that the labels gave come first, so that a made-up one never takes their place.
  for (const bool made_up : {false, true}) {
    for (const Dataset& part : parts) {
      for (const LandClass& own : part.legend) {
        if (own.id_is_made_up == made_up) pooled_id(own, all.legend);
      }
    }
  }
  all.features = Matrix(rows, parts[0].features.columns);
  all.labelled.resize(all.legend.size());

  for (int groups = 0; const Dataset& part : parts) {
    std::vector<std::uint16_t> indices;
    for (const LandClass& own : part.legend) {
      indices.push_back(all.legend.index_of(pooled_id(own, all.legend)));
      all.labelled[indices.back()] += part.labelled[indices.size() - 1];
    }
    std::ranges::copy(part.features.values, all.features.row(all.classes.size()));
    for (const std::uint16_t index : part.classes) all.classes.push_back(indices[index]);
    const int first_group = groups;
    for (Origin place : part.origins) {
      place.source += static_cast<int>(all.sources.size());
      if (place.group >= 0) place.group += first_group;
      groups = std::max(groups, place.group + 1);
      all.origins.push_back(place);
    }
    all.sources.insert(all.sources.end(), part.sources.begin(), part.sources.end());
    all.on_nodata += part.on_nodata;
  }
  return all;
}

Signatures signatures_of(const Dataset& samples, const std::vector<Band>& bands) {
  Signatures signatures;
  for (int band = 0; band < std::ssize(bands); ++band) signatures.bands.push_back(band_label(bands[band].name, band));
  for (const Band& band : bands) signatures.periods_and_courses.emplace_back(band.period, band.course);
  const std::vector<double> zeros(bands.size());
  for (const LandClass& land_class : samples.legend) signatures.classes.push_back({land_class, zeros, zeros});
  std::vector<double> counts(samples.legend.size());
  for (std::size_t row = 0; row < samples.features.rows; ++row) {  // Welford's running mean and squared deviation
    Signatures::Spectrum& spectrum = signatures.classes[samples.classes[row]];
    const double count = ++counts[samples.classes[row]];
    for (std::size_t band = 0; band < bands.size(); ++band) {
      const double step = samples.features.row(row)[band] - spectrum.mean[band];
      spectrum.mean[band] += step / count;
      spectrum.deviation[band] += step * step * (count - 1) / count;
    }
  }
  for (std::size_t index = 0; index < counts.size(); ++index) {
    for (double& deviation : signatures.classes[index].deviation) deviation = std::sqrt(deviation / counts[index]);
  }
  return signatures;
}

}  // namespace geo
