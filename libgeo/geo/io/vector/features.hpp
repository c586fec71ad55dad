#pragma once

#include <string>
#include <vector>

#include "geo/core/error.hpp"
#include "geo/core/raster.hpp"
#include "geo/io/crs.hpp"
#include "geo/io/vector/rasterise.hpp"

namespace geo::io {

struct VectorSpec {
  std::string path;
  std::string layer;  ///< may be empty if there is only one
  std::string crs;    ///< WKT that replaces the file's
};

struct Feature {
  std::vector<Shape> shapes;        ///< none if it has no geometry
  std::vector<std::string> values;  ///< one for each field; empty if null
};

struct Field {
  std::string name;
  bool is_real = false;
};

/// A vector layer, or a CSV file of points.
struct FeatureTable {
  std::string name;
  std::string crs;
  bool crs_expected = true;  ///< false for a format that has no place for one
  std::vector<Field> fields;
  std::vector<Feature> features;

  Extent extent() const;

  /// Turns the map coordinates into pixel coordinates of `target`.
  void move_onto(const RasterInfo& target, Warnings& warnings);
};

FeatureTable read_features(const VectorSpec& spec);
std::vector<std::string> layer_names(const std::string& path);

/// False for a raster. An `InputError` for what is neither.
bool is_vector_file(const std::string& path);

}  // namespace geo::io
