#include "geo/io/output/vector_writer.hpp"

#include <ogr_api.h>

#include <array>
#include <set>

#include "geo/core/text.hpp"
#include "geo/io/crs.hpp"
#include "geo/io/georeference.hpp"
#include "geo/io/output/layer_file.hpp"

namespace geo::io {
namespace {

/// In the order of `Geometries`.
constexpr std::array geometry_types{wkbPoint,        wkbPolygon, wkbMultiPoint, wkbMultiLineString,
                                    wkbMultiPolygon, wkbUnknown, wkbNone};

}  // namespace

void check_vector_format(const std::string& path) { LayerFile::driver_for(path); }

bool is_workbook(const std::string& path) { return ending_of(path) == ".xlsx" || ending_of(path) == ".ods"; }

Geometries geometries_of(const std::vector<Record>& records) {
  std::set<OGRwkbGeometryType> types;
  for (const Record& record : records) {
    if (!record.shapes.empty()) types.insert(collection_type(record.shapes));
  }
  const auto* found = types.size() == 1 ? std::ranges::find(geometry_types, *types.begin()) : geometry_types.end();
  return found == geometry_types.end() ? Geometries::mixed : static_cast<Geometries>(found - geometry_types.begin());
}

struct VectorWriter::State {
  Geometries geometries;
  PixelTransform to_map;
  bool is_workbook;
  LayerFile file;
  int first_field = 0;

  State(const std::string& path, Geometries kinds, const Grid& grid)
      : geometries(kinds),
        to_map(grid, {}),
        is_workbook(io::is_workbook(path)),
        file(path, (grid.crs.empty() ? nullptr : to_srs(grid.crs)).get(), geometry_types[static_cast<int>(kinds)]) {}

  void place(OGRFeatureH feature, Record& record) const {
    if (geometries == Geometries::none) return;
    if (is_workbook) {
      Point position = record.pixel;
      to_map.apply({&position, 1});
      OGR_F_SetFieldDouble(feature, 0, position.x);
      OGR_F_SetFieldDouble(feature, 1, position.y);
    } else if (geometries == Geometries::point) {
      OGR_F_SetGeometryDirectly(feature, to_geometry({Shape::Kind::point, {{record.pixel}}}, to_map).release());
    } else if (geometries == Geometries::polygon) {
      OGR_F_SetGeometryDirectly(feature, to_geometry(std::move(record.shapes[0]), to_map).release());
    } else if (!record.shapes.empty()) {
      OGR_F_SetGeometryDirectly(feature, to_collection(record.shapes, to_map).release());
    }
  }
};

VectorWriter::VectorWriter(const std::string& path, const std::vector<Column>& columns, Geometries geometries,
                           const Grid& grid)
    : state_(std::make_unique<State>(path, geometries, grid)) {
  if (state_->is_workbook && geometries != Geometries::none)
    state_->file.add_fields({{"X", Column::Type::real}, {"Y", Column::Type::real}});
  state_->first_field = state_->file.add_fields(columns);
}

VectorWriter::~VectorWriter() = default;

void VectorWriter::add(Record record) {
  const OgrFeature feature = state_->file.make_feature();
  state_->file.set_values(feature.get(), state_->first_field, record.values);
  state_->place(feature.get(), record);
  state_->file.add(feature.get());
}

void VectorWriter::finish() { state_->file.finish(); }

}  // namespace geo::io
