#pragma once

// The figures of the HTML reports.

#include <string>

#include "geo/maps/accuracy/area_adjusted.hpp"
#include "geo/samples/dataset.hpp"

namespace geo {

/// A square of the colour, and the text.
std::string swatch(Colour colour, const std::string& text);

std::string class_cell(const LandClass& land_class);

/// A bar from 0 to 1 with a whisker from `low` to `high`; none if the value is undefined.
std::string bar(Measure value, Measure low, Measure high);

/// How a matrix is to be read.
struct MatrixStyle {
  std::string rows = "Reference class";
  std::string columns = "Map class";
  std::string relation = "mapped as";  ///< of a row's class to a column's
  double factor = 1;                   ///< by which the cells are shown
  int decimals = 0;
};

/// A table whose cells are shaded by their share of the row.
std::string heat_map(const ErrorMatrix& matrix, const MatrixStyle& style = {});

/// One chart with a line for each class's mean.
std::string spectra_chart(const Signatures& signatures);

/// A small chart for each class: its mean and one standard deviation, on shared axes.
std::string signature_charts(const Signatures& signatures);

/// One chart of the first spectrum as a line, over the others' ribbons. `caption` is HTML.
std::string comparison_chart(const std::string& caption, const Signatures& signatures);

/// If the bands are those of several periods, as "2018-03 red median": a chart for each band or index, with each
/// class's mean through time. Else empty.
std::string course_charts(const Signatures& signatures);

}  // namespace geo
