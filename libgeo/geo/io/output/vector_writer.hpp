#pragma once

#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "geo/io/vector/rasterise.hpp"

namespace geo::io {

struct Column {
  enum class Type { integer, real, text, long_integer };

  std::string name;
  Type type;
};

struct Record {
  /// The first alternative is null.
  using Value = std::variant<std::monostate, double, std::string>;

  Point pixel;  ///< in the grid's pixel coordinates
  std::vector<Value> values;
  std::vector<Shape> shapes;  ///< in the same coordinates, in place of the point
};

/// What the records of a layer have: their point, one polygon, shapes of one kind or of any, or no place at all.
enum class Geometries { point, polygon, points, lines, polygons, mixed, none };

/// The narrowest that suits the shapes of all the records.
Geometries geometries_of(const std::vector<Record>& records);

/// A `UsageError` unless GDAL writes a vector format with this file's extension.
void check_vector_format(const std::string& path);
/// Such a file has no geometries, but for the coordinates of points.
bool is_workbook(const std::string& path);

/// Writes one layer in the grid's CRS, in the format that the extension names.
class VectorWriter {
 public:
  VectorWriter(const std::string& path, const std::vector<Column>& columns, Geometries geometries, const Grid& grid);
  ~VectorWriter();

  void add(Record record);
  /// The file is whole only if this returns.
  void finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace geo::io
