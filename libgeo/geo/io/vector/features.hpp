#pragma once

#include <string>
#include <vector>

#include "geo/core/error.hpp"
#include "geo/core/raster.hpp"
#include "geo/features/composite/seasons.hpp"
#include "geo/io/crs.hpp"
#include "geo/io/vector/rasterise.hpp"

namespace geo::io {

struct VectorSpec {
  std::vector<std::string> paths;  ///< files, or folders or archives of them
  std::string layer;               ///< empty for all
  std::string crs;                 ///< WKT that replaces the files' own
  std::vector<std::string> xy;     ///< a table's two columns of coordinates, if their names do not tell
  std::string encoding;            ///< of CSV files and shapefiles
  std::string class_column;        ///< if not empty, a table is known by this column, and its positions are not read
  std::string where;               ///< if not empty, the condition in SQL that a feature must meet

  /// How messages refer to them all.
  std::string name() const {
    return paths.size() == 1 ? paths[0] : fmt::format("{} (and {} more)", paths[0], paths.size() - 1);
  }
};

struct Feature {
  std::vector<Shape> shapes;        ///< none if it has no geometry
  std::vector<std::string> values;  ///< one for each field; empty if null
  std::int64_t id = 0;              ///< its FID, or its line in a table
  std::string layer;                ///< if it has been pooled with those of others
  std::optional<DaySpan> dates;     ///< when it holds, once those have been read
  bool is_wanted = true;            ///< or else it has lost its shapes, and is left out without a word

  /// How messages refer to it.
  std::string title() const { return std::to_string(id) + (layer.empty() ? "" : " of " + layer); }
};

struct Field {
  std::string name;
  bool is_real = false;
  bool is_automatic = false;  ///< the format or a program adds it, so it holds the classes only if the user says so
};

/// A vector layer, or a table of points.
struct FeatureTable {
  std::string name;   ///< of its file
  std::string layer;  ///< empty in a CSV file
  std::string crs;
  bool crs_expected = true;  ///< false for a format that has no place for one
  bool is_table = false;
  bool may_mark_thousands_by_points = false;
  std::vector<Field> fields;
  std::vector<Feature> features;

  /// In any letter case.
  std::optional<std::size_t> find_field(const std::string& wanted) const;
  Extent extent() const;

  /// Turns the map coordinates into pixel coordinates of `target`.
  void move_onto(const RasterInfo& target, Warnings& warnings);
};

/// One or more. Sheets of a workbook are layers too.
std::vector<FeatureTable> read_layers(const VectorSpec& spec);

/// The one layer that the option `name` is given, or that `layer_option` chooses. Its features keep only their
/// polygons.
FeatureTable read_polygon_layer(const VectorSpec& spec, const std::string& name, const std::string& layer_option);

/// False for a raster. An `InputError` for what is neither.
bool is_vector_file(const std::string& path);

}  // namespace geo::io
