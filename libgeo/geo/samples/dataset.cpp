#include "geo/samples/dataset.hpp"

#include <algorithm>
#include <cmath>

#include "geo/catalogue/band_catalogue.hpp"
#include "geo/catalogue/band_names.hpp"
#include "geo/catalogue/time_grid.hpp"
#include "geo/samples/surroundings.hpp"

namespace geo {
namespace {

/// The id that `land_class` has in `pooled`, to which it is added if it is new.
ClassId pooled_id(LandClass land_class, Legend& pooled) {
  if (land_class.id_is_made_up) {
    if (const LandClass* same = pooled.find_name(land_class.name)) return same->id;
    while (pooled.find(land_class.id)) ++land_class.id;
  }
  if (!pooled.find(land_class.id)) pooled.set(land_class);
  return land_class.id;
}

Classes pool_classes(const std::vector<Dataset>& parts) {
  Classes all;
  // Ids that the labels gave come first, so that a made-up one never takes their place.
  for (const bool made_up : {false, true}) {
    for (const Dataset& part : parts) {
      for (const LandClass& land_class : part.classes().legend) {
        if (land_class.id_is_made_up == made_up) pooled_id(land_class, all.legend);
      }
    }
  }
  all.labelled.resize(all.legend.size());
  for (const Dataset& part : parts) {
    std::vector<std::uint16_t> renumbered;
    for (const LandClass& land_class : part.classes().legend) {
      renumbered.push_back(all.legend.index_of(pooled_id(land_class, all.legend)));
      all.labelled[renumbered.back()] += part.classes().labelled[renumbered.size() - 1];
    }
    for (const std::uint16_t index : part.classes().indices) all.indices.push_back(renumbered[index]);
  }
  return all;
}

Quantities pool_quantities(const std::vector<Dataset>& parts) {
  const Quantities& first = *parts[0].quantities();
  Quantities all{first.names, Matrix(0, first.values.columns)};
  for (const Dataset& part : parts) {
    for (std::size_t row = 0; row < part.features.rows; ++row) all.values.append(part.quantities()->values.row(row));
  }
  return all;
}

Classes select_classes(const Classes& all, std::span<const std::uint32_t> rows) {
  std::vector<bool> is_present(all.legend.size());
  for (const std::uint32_t row : rows) is_present[all.indices[row]] = true;
  Classes part;
  std::vector<std::uint16_t> renumbered(is_present.size());
  for (std::size_t index = 0; index < is_present.size(); ++index) {
    renumbered[index] = part.legend.size();
    if (is_present[index]) part.legend.set(all.legend[index]);
  }
  for (const std::uint32_t row : rows) part.indices.push_back(renumbered[all.indices[row]]);
  return part;
}

}  // namespace

Window bounds_of(std::span<const Origin> origins) {
  const auto [left, right] = std::ranges::minmax(origins, {}, &Origin::col);
  const auto [top, bottom] = std::ranges::minmax(origins, {}, &Origin::row);
  return {left.col, top.row, right.col - left.col + 1, bottom.row - top.row + 1};
}

std::vector<std::size_t> Classes::sizes() const {
  std::vector<std::size_t> counts(legend.size());
  for (const std::uint16_t index : indices) ++counts[index];
  return counts;
}

ModelSize Dataset::size() const {
  return {.samples = features.rows,
          .features = features.columns,
          .classes = quantities() ? 0 : classes().legend.size(),
          .quantities = quantities() ? quantities()->names.size() : 0,
          .periods = TimeGrid(bands).periods,
          .labelled_cells = surroundings ? rows_by_square(origins, CellGrid::side).size() : 0};
}

Dataset dataset_of_rows(Matrix features, const std::vector<std::string>& column_names) {
  Dataset samples{.features = std::move(features), .bands = bands_of_columns(column_names), .from_tables = true};
  samples.origins.resize(samples.features.rows);
  return samples;
}

Matrix select_rows(const Matrix& matrix, std::span<const std::uint32_t> rows) {
  Matrix part(rows.size(), matrix.columns);
  for (std::size_t i = 0; i < rows.size(); ++i) std::copy_n(matrix.row(rows[i]), matrix.columns, part.row(i));
  return part;
}

Dataset select_rows(const Dataset& samples, std::span<const std::uint32_t> rows) {
  Dataset part{
      .features = select_rows(samples.features, rows), .bands = samples.bands, .surroundings = samples.surroundings};
  if (samples.surroundings) {
    for (const std::uint32_t row : rows) part.origins.push_back(samples.origins[row]);
  }
  if (const Quantities* quantities = samples.quantities()) {
    part.targets = Quantities{quantities->names, select_rows(quantities->values, rows)};
  } else {
    part.targets = select_classes(samples.classes(), rows);
  }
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
  if (parts[0].quantities()) {
    all.targets = pool_quantities(parts);
  } else {
    all.targets = pool_classes(parts);
  }
  all.features = Matrix(rows, parts[0].features.columns);
  for (int groups = 0; const Dataset& part : parts) {
    std::ranges::copy(part.features.values, all.features.row(all.origins.size()));
    all.titles.insert(all.titles.end(), part.titles.begin(), part.titles.end());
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
  for (const LandClass& land_class : samples.classes().legend) signatures.classes.push_back({land_class, zeros, zeros});
  std::vector<double> counts(samples.classes().legend.size());
  for (std::size_t row = 0; row < samples.features.rows; ++row) {  // Welford's running mean and squared deviation
    Signatures::Spectrum& spectrum = signatures.classes[samples.classes().indices[row]];
    const double count = ++counts[samples.classes().indices[row]];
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
