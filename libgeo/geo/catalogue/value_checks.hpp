#pragma once

// Values are looked at to check what is known of the bands' units, and to settle what is not.

#include <span>

#include "geo/catalogue/band_catalogue.hpp"

namespace geo {

/// Snow and cloud can be above 1.
inline constexpr double brightest_reflectance = 2;

/// The bands that are read of one acquisition. Those of a sensor's acquisitions correspond, place by place.
struct ChosenBands {
  BandCatalogue& catalogue;
  const std::vector<int>& positions;
  Warnings& warnings;

  const Band& band(std::size_t place) const { return catalogue.bands()[positions[place]]; }
};

/// A band of a model, and how large its samples' values were as stored.
struct TrainedBand {
  Band band;
  double lowest = 0;  ///< both but for a few
  double highest = 0;

  /// Whether `lowest` may be the fill round a scene, which says nothing of its units.
  bool may_have_fill() const { return lowest == 0 || lowest <= -9999; }
  double magnitude() const { return std::max(may_have_fill() ? 0 : std::abs(lowest), std::abs(highest)); }
};

/// What the values will serve.
struct ValueUse {
  struct Index {
    std::string name;
    std::vector<int> operands;  ///< places among the chosen bands
    bool needs_reflectance = false;
  };

  std::vector<Index> indices;
  std::vector<TrainedBand> model;  ///< empty unless one is applied
  std::string model_product;       ///< empty if it knows none, or if the user allows another range
  std::optional<double> scale;     ///< the user's
  std::optional<double> offset;
  bool are_written = false;  ///< to a file, whose readers will take them as they are
  /// For each band of `model`, how dark its samples get in physical units, if its features tell. Empty for an extra
  /// raster, and if the user allows another range.
  std::vector<std::optional<double>> darkest_samples;
};

/// Settles the units of the chosen bands of each acquisition of one sensor. Whatever would make the result wrong is an
/// `InputError`: values that contradict their units, acquisitions in different units, an offset that is needed and is
/// not known, and the top of the atmosphere beside the surface.
void check_values(std::span<const ChosenBands> acquisitions, const ValueUse& use);

/// Gives the bands the units in which `model` can take them. Where only one side has units, the other holds either
/// physical values or the same codes, and their size tells which.
void adopt_units(const ChosenBands& chosen, const std::vector<TrainedBand>& model);

/// Whether a band of Sentinel-2 whose darkest values are these shows that no offset was added to them.
bool is_too_dark_for_offset(double stored);

}  // namespace geo
