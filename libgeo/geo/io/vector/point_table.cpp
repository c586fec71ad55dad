#include "geo/io/vector/point_table.hpp"

#include "geo/io/vector/ogr.hpp"
#include "geo/io/vector/where.hpp"

namespace geo::io {
namespace {

using Spellings = std::initializer_list<std::string_view>;

const Spellings eastings{"x", "easting", "east", "point_x", "xcoord", "x_coord"};
const Spellings northings{"y", "northing", "north", "point_y", "ycoord", "y_coord"};
const Spellings longitudes{"longitude", "lon", "long", "lng"};
const Spellings latitudes{"latitude", "lat"};

/// The other words of a title that has one of `names` among its words.
std::optional<std::vector<std::string>> affixes_of(const std::string& title, Spellings names) {
  std::vector<std::string> words = words_of(title);
  const auto is_name = [&](const std::string& word) { return std::ranges::count(names, word) > 0; };
  return std::erase_if(words, is_name) > 0 ? std::optional(words) : std::nullopt;
}

struct Pair {
  std::size_t x = 0;
  std::size_t y = 0;
};

/// The columns that hold positions: a pair of coordinates, or else a geometry. More pairs than one are ambiguous.
struct Positions {
  std::vector<Pair> pairs;
  std::optional<std::size_t> geometry;

  Positions(const std::vector<std::string>& header, const std::vector<std::string>& xy) {
    const auto add = [&](Spellings x_names, Spellings y_names) {
      const auto x = find_column(header, x_names);
      const auto y = find_column(header, y_names);
      if (x && y && pairs.empty()) pairs.push_back({*x, *y});
    };
    if (!xy.empty()) {
      add({xy[0]}, {xy[1]});
      return;
    }
    add(eastings, northings);
    add(longitudes, latitudes);
    if (pairs.empty()) geometry = find_column(header, {"wkt", "geometry", "geom", "wkt_geom", ".geo"});
    if (found()) return;
    add_affixed(header, eastings, northings);
    add_affixed(header, longitudes, latitudes);
  }

  bool found() const { return !pairs.empty() || geometry; }

  void add_affixed(const std::vector<std::string>& header, Spellings x_names, Spellings y_names) {
    for (std::size_t x = 0; x < header.size(); ++x) {
      const auto affixes = affixes_of(header[x], x_names);
      for (std::size_t y = 0; affixes && y < header.size(); ++y) {
        if (affixes_of(header[y], y_names) == affixes) pairs.push_back({x, y});
      }
    }
  }
};

std::vector<Shape> point_in(const Table::Row& row, Pair columns, const std::string& name) {
  const std::string& x_text = row.cells[columns.x];
  const std::string& y_text = row.cells[columns.y];
  if (is_missing(x_text) && is_missing(y_text)) return {};
  const auto x = is_missing(x_text) ? std::nullopt : parse_cell_number(x_text);
  const auto y = is_missing(y_text) ? std::nullopt : parse_cell_number(y_text);
  if (!x || !y) throw InputError("{}, line {}: '{}' is not a coordinate", name, row.line, x ? y_text : x_text);
  return {{Shape::Kind::point, {{{*x, *y}}}}};
}

/// WKT, or GeoJSON as Earth Engine exports it.
std::vector<Shape> geometry_in(const Table::Row& row, std::size_t column, const std::string& name) {
  std::vector<Shape> shapes;
  std::string text = row.cells[column];
  if (is_missing(text)) return shapes;
  char* cursor = text.data();
  OGRGeometryH geometry = nullptr;
  if (text.starts_with('{')) {
    geometry = OGR_G_CreateGeometryFromJson(cursor);
  } else {
    OGR_G_CreateFromWkt(&cursor, nullptr, &geometry);
  }
  if (!geometry) throw InputError("{}, line {}: '{:.40}' is not a WKT or GeoJSON geometry", name, row.line, text);
  add_shapes(Geometry(geometry).get(), shapes);
  return shapes;
}

/// Two stray quotation marks, such as ditto marks, make one valid cell of the rows between them.
void refuse_swallowed_rows(const Table::Row& row, Pair columns, char separator, const std::string& name) {
  for (const std::string& cell : row.cells) {
    if (cell.find('\n') == std::string::npos) continue;
    for (const std::string& line : split(cell, "\n")) {
      const std::vector<std::string> cells = split(line, {&separator, 1});
      if (cells.size() > std::max(columns.x, columns.y) && parse_cell_number(cells[columns.x]) &&
          parse_cell_number(cells[columns.y]))
        throw InputError("{}, line {}: a quotation mark takes in the next rows; remove it", name, row.line);
    }
  }
}

FeatureTable without_positions(Table table, const std::string& name) {
  FeatureTable features{.name = name, .crs_expected = false, .is_table = true};
  features.may_mark_thousands_by_points = may_mark_thousands_by_points(table);
  // R and pandas leave the title of their row numbers empty.
  for (const std::string& title : table.header)
    features.fields.push_back({.name = title, .is_automatic = title.empty()});
  for (Table::Row& row : table.rows) {
    for (std::string& cell : row.cells) {
      if (cell.starts_with('\'') && defuse_formula(cell.substr(1)) == cell) cell.erase(0, 1);  // as extract writes it
    }
    features.features.push_back({{}, std::move(row.cells), row.line});
  }
  return features;
}

}  // namespace

HeaderTest header_test(const VectorSpec& spec) {
  return [spec](const std::vector<std::string>& header) {
    return spec.class_column.empty() ? Positions(header, spec.xy).found()
                                     : header.size() > 1 && find_column(header, {spec.class_column});
  };
}

void refuse_without_header(const std::string& name, const VectorSpec& spec) {
  const std::vector<std::string>& xy = spec.xy;
  if (!spec.class_column.empty())
    throw UsageError("{} has no header row with the column {}; {} names the one that holds the classes or values", name,
                     spec.class_column, option("field"));
  if (!xy.empty()) throw UsageError("{} has no header row with the columns {} and {}", name, xy[0], xy[1]);
  throw InputError("{} has no header row with the columns x and y, longitude and latitude, or WKT; name them with {}",
                   name, option("xy"));
}

FeatureTable features_of(Table table, const std::string& name, const VectorSpec& spec) {
  filter_rows(table, spec.where, name);
  if (!spec.class_column.empty()) return without_positions(std::move(table), name);
  const std::vector<std::string>& header = table.header;
  const auto [pairs, geometry] = Positions(header, spec.xy);
  if (pairs.size() > 1) {
    throw UsageError("{} has several pairs of coordinates; choose one, as {} or {}", name,
                     option("xy", header[pairs[0].x] + ',' + header[pairs[0].y]),
                     option("xy", header[pairs[1].x] + ',' + header[pairs[1].y]));
  }
  const bool degrees = geometry ? header[*geometry] == ".geo" : affixes_of(header[pairs[0].x], longitudes).has_value();
  FeatureTable features{
      .name = name, .crs = degrees ? parse_crs("EPSG:4326") : "", .crs_expected = false, .is_table = true};
  features.may_mark_thousands_by_points = may_mark_thousands_by_points(table);
  std::vector<std::size_t> kept;
  for (std::size_t i = 0; i < header.size(); ++i) {
    if (header[i].empty() || (geometry ? i == *geometry : i == pairs[0].x || i == pairs[0].y)) continue;
    kept.push_back(i);
    features.fields.push_back({.name = header[i], .is_automatic = header[i] == "system:index"});
  }
  const GdalSettings quiet;
  for (const Table::Row& row : table.rows) {
    if (!geometry) refuse_swallowed_rows(row, pairs[0], table.separator, name);
    Feature& feature = features.features.emplace_back(
        Feature{geometry ? geometry_in(row, *geometry, name) : point_in(row, pairs[0], name), {}, row.line});
    for (const std::size_t i : kept) feature.values.push_back(row.cells[i]);
  }
  return features;
}

}  // namespace geo::io
