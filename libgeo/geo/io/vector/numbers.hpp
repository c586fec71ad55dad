#pragma once

// The numbers in the fields of a table or a layer.

#include "geo/core/matrix.hpp"
#include "geo/io/labels.hpp"

namespace geo::io {

/// None for text, and for a date.
std::optional<double> number_in(const std::string& cell);

/// Reads a table's numbers, and sees to it that their commas and points have only one meaning.
class NumberReader {
 public:
  explicit NumberReader(const FeatureTable& table)
      : table_(table.name), doubts_points_(table.may_mark_thousands_by_points) {}

  /// NaN if it is missing.
  float read(const std::string& cell, const std::string& column);
  /// Once all have been read.
  void check() const;

 private:
  std::string table_;
  bool doubts_points_;
  std::string with_comma_;
  std::string with_point_;
  bool has_decimal_comma_ = false;
};

/// With a row for each feature, and the names as the table spells them.
struct QuantityFields : Quantities {
  std::vector<bool> is_complete;  ///< of each feature
};

/// The fields `spec.quantities`. Text in them is an `InputError`, and an empty cell or `spec.nodata` gets a warning;
/// both name the rows.
QuantityFields read_quantities(const FeatureTable& table, const LabelSpec& spec, Warnings& warnings);

}  // namespace geo::io
