#pragma once

// The figures of the HTML reports.

#include <string>

#include "geo/accuracy/area_adjusted.hpp"
#include "geo/learn/signature.hpp"

namespace geo {

/// A square of the colour, and the text.
std::string swatch(Colour colour, const std::string& text);

/// A bar from 0 to 1 with a whisker from `low` to `high`; none if the value is undefined.
std::string bar(Measure value, Measure low, Measure high);

/// A table whose cells are shaded by their share of the row.
std::string heat_map(const ErrorMatrix& matrix);

/// A small chart for each class: its mean and one standard deviation, on shared axes.
std::string signature_charts(const Signatures& signatures);

/// One chart of the first spectrum as a line, over the others' ribbons. `caption` is HTML.
std::string comparison_chart(const std::string& caption, const Signatures& signatures);

/// If the bands are those of several periods, as "2018-03 red median": a chart for each band or index, with each
/// class's mean through time. Else empty.
std::string course_charts(const Signatures& signatures);

}  // namespace geo
