#pragma once

#include <functional>

#include "geo/io/output/vector_writer.hpp"
#include "geo/io/vector/features.hpp"

namespace geo::io {

struct AddedFields {
  std::vector<Column> columns;
  std::function<std::vector<Record::Value>(std::size_t feature)> values_of;
};

/// Writes the layer that `table` was read from, with its own shapes, CRS, fields and FIDs, and with further fields. One
/// of its own that has the name of such a field is renamed. `encoding` is as it was for reading.
void copy_layer(const FeatureTable& table, const std::string& encoding, const std::string& path,
                const AddedFields& added, Warnings& warnings);

}  // namespace geo::io
