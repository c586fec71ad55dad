#pragma once

#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "geo/io/vector/rasterise.hpp"

namespace geo::io {

struct PointLayer {
  enum class Type { integer, real, text };
  struct Field {
    std::string name;
    Type type;
  };
  /// The first alternative is null.
  using Value = std::variant<std::monostate, double, std::string>;
  struct Record {
    Point pixel;  ///< in the grid's pixel coordinates
    std::vector<Value> values;
    std::vector<Shape> shapes;  ///< in the same coordinates, if the layer has `shapes`
  };

  std::vector<Field> fields;
  std::size_t count = 0;
  std::function<Record(std::size_t)> record;  ///< makes each as it is written
  /// The records may have lines or polygons in place of their points, or have no place at all.
  enum class Geometries { points, shapes, none } geometries = Geometries::points;
};

/// A `UsageError` unless GDAL writes a vector format with this file's extension.
void check_vector_format(const std::string& path);

/// Writes the points in the grid's CRS, in the format that the extension names.
void write_points(const std::string& path, const PointLayer& layer, const Grid& grid);

}  // namespace geo::io
