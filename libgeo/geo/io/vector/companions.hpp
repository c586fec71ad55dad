#pragma once

#include "geo/io/vector/class_field.hpp"

namespace geo::io {

/// Names and colours the classes by the fields beside `class_field`, such as "label" and "color". An `InputError` if
/// those names show that pooled layers number their classes differently.
void use_companions(const FeatureTable& table, std::size_t class_field, FeatureClasses& classes, Warnings& warnings);

}  // namespace geo::io
