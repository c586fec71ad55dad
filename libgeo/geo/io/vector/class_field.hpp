#pragma once

#include "geo/io/labels.hpp"

namespace geo::io {

struct FeatureClasses {
  Legend legend;
  std::vector<std::optional<ClassId>> ids;  ///< of each feature; none if its class is empty or nodata
  std::string missing;                      ///< a word such as "NA" that some have for a class
  std::string lost_names;  ///< if a field of class names disagrees too much with the ids to be used, an example
};

/// The field that `spec` names, or the only one.
std::size_t choose_field(const FeatureTable& table, const LabelSpec& spec);

/// The classes in that field. Whole numbers are ids. Names take their id from
/// the spec's legend, or else the unused ids from 1 up in sorted order.
FeatureClasses read_classes(const FeatureTable& table, const LabelSpec& spec, Warnings& warnings);

/// Leaves only the classes of the wanted features. They keep their ids, which are thus the same in every season.
void keep_wanted_classes(const FeatureTable& table, FeatureClasses& classes);

/// Each feature's value of `spec.group_field`; empty if that is.
std::vector<std::string> read_group_names(const FeatureTable& table, const LabelSpec& spec);

}  // namespace geo::io
