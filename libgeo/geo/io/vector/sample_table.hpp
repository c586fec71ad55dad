#pragma once

// Training samples that are the rows of a table, with a column for each band.

#include "geo/core/matrix.hpp"
#include "geo/io/labels.hpp"

namespace geo::io {

struct SampleTable {
  std::string name;
  std::vector<std::string> bands;
  Matrix values;
  std::vector<ClassId> classes;
  std::vector<std::string> groups;  ///< empty if the table has none; a row's is empty if it stands alone
  std::vector<std::int64_t> ids;    ///< each row's line, or its FID
  std::vector<Point> places;        ///< in degrees, if the groups are those that `extract` numbered; else empty
  Legend legend;
  std::string lost_names;      ///< as in `FeatureClasses`
  Quantities quantities;       ///< in place of the classes, if the spec asks for them
  std::size_t incomplete = 0;  ///< rows that are left out for a missing value
};

struct SampleColumns {
  std::vector<std::string> bands;  ///< by name, number or range; by default all that hold measurements
  std::string group;               ///< by default "group", if there is one
  bool fills_gaps = true;          ///< in columns of periods
};

/// One for each file, layer or sheet of `spec`, whose field is by default "class". All have the bands that they share,
/// in the first one's order.
std::vector<SampleTable> read_sample_tables(LabelSpec spec, const SampleColumns& columns, Warnings& warnings);

}  // namespace geo::io
