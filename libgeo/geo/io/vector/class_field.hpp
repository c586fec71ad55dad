#pragma once

#include "geo/io/labels.hpp"

namespace geo::io {

struct FeatureClasses {
  Legend legend;
  std::vector<std::optional<ClassId>> ids;  ///< of each feature; none if its class is empty or nodata
};

/// The classes in the field that `spec` names, or in the only field. Whole numbers are ids. Names take their id from
/// the spec's legend, or else the unused ids from 1 up in sorted order.
FeatureClasses read_classes(const FeatureTable& table, const LabelSpec& spec, Warnings& warnings);

}  // namespace geo::io
