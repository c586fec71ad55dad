#include "geo/io/output/layer_copy.hpp"

#include "geo/io/output/layer_file.hpp"
#include "geo/io/table.hpp"

namespace geo::io {
namespace {

/// A shapefile says "polygon" whether its features have one part or several.
bool needs_multipolygons(GDALDatasetH dataset, OGRLayerH layer) {
  const std::string format = GDALGetDriverShortName(GDALGetDatasetDriver(dataset));
  return format == "ESRI Shapefile" && OGR_GT_Flatten(OGR_L_GetGeomType(layer)) == wkbPolygon;
}

/// A GeoPackage would take a field of that name for the FIDs.
std::string id_column_for(OGRLayerH layer) {
  std::string name = OGR_L_GetFIDColumn(layer);
  if (name.empty()) name = "fid";
  while (OGR_FD_GetFieldIndex(OGR_L_GetLayerDefn(layer), name.c_str()) >= 0) name += '_';
  return name;
}

/// Returns the place of each in the file.
std::vector<int> copy_fields(OGRLayerH layer, const std::vector<Column>& added, LayerFile& file, Warnings& warnings) {
  std::vector<std::string> taken(added.size());
  std::ranges::transform(added, taken.begin(), &Column::name);
  OGRFeatureDefnH fields = OGR_L_GetLayerDefn(layer);
  std::vector<int> places;
  for (int index = 0; index < OGR_FD_GetFieldCount(fields); ++index) {
    OGRFieldDefnH field = OGR_FD_GetFieldDefn(fields, index);
    std::string name = OGR_Fld_GetNameRef(field);
    if (find_column(taken, {name})) {
      const std::string earlier = name;
      while (OGR_FD_GetFieldIndex(fields, name.c_str()) >= 0) name.insert(0, "old_");
      warnings.add_reading("the field {} is kept as {}", earlier, name);
    }
    if (file.is_for_spreadsheets()) name = defuse_formula(name);
    const Handle<OGRFieldDefnH, OGR_Fld_Destroy> copy(OGR_Fld_Create(name.c_str(), OGR_Fld_GetType(field)));
    OGR_Fld_SetSubType(copy.get(), OGR_Fld_GetSubType(field));
    OGR_Fld_SetWidth(copy.get(), OGR_Fld_GetWidth(field));
    OGR_Fld_SetPrecision(copy.get(), OGR_Fld_GetPrecision(field));
    places.push_back(file.add_field(copy.get()));
  }
  return places;
}

void defuse_formulas(OGRFeatureH feature) {
  for (int field = 0; field < OGR_F_GetFieldCount(feature); ++field) {
    const bool is_text = OGR_Fld_GetType(OGR_F_GetFieldDefnRef(feature, field)) == OFTString;
    if (is_text && OGR_F_IsFieldSetAndNotNull(feature, field) != 0)
      OGR_F_SetFieldString(feature, field, defuse_formula(OGR_F_GetFieldAsString(feature, field)).c_str());
  }
}

}  // namespace

void copy_layer(const FeatureTable& table, const std::string& encoding, const std::string& path,
                const AddedFields& added, Warnings& warnings) {
  const GdalSettings settings;
  const Dataset source = open_vector_file(table.name, encoding);
  OGRLayerH layer = GDALDatasetGetLayerByName(source.get(), table.layer.c_str());
  const auto refuse_changed = [&] { throw InputError("{} changed while it was being read", table.name); };
  if (!layer) refuse_changed();
  const bool to_multipolygons = needs_multipolygons(source.get(), layer);
  OGRwkbGeometryType type = OGR_L_GetGeomType(layer);
  if (to_multipolygons) type = OGR_GT_GetCollection(type);
  if (is_workbook(path)) type = wkbNone;
  LayerFile file(path, OGR_L_GetSpatialRef(layer), type, id_column_for(layer));

  const bool keeps_ids = file.format() == "GPKG" || file.format() == "GeoJSON";
  std::vector<Column> columns = added.columns;
  if (!keeps_ids) columns.push_back({"source_fid", Column::Type::long_integer});
  std::vector<int> places = copy_fields(layer, columns, file, warnings);
  places.push_back(-1);  // OGR wants a list even if there are no fields
  const int first_added = file.add_fields(columns);

  for (std::size_t index = 0; index < table.features.size(); ++index) {
    const OgrFeature original(OGR_L_GetNextFeature(layer));
    if (!original || OGR_F_GetFID(original.get()) != table.features[index].id) refuse_changed();
    Geometry shape(OGR_F_StealGeometry(original.get()));
    if (shape && to_multipolygons) shape.reset(OGR_G_ForceToMultiPolygon(shape.release()));
    if (file.is_for_spreadsheets()) defuse_formulas(original.get());

    const OgrFeature copy = file.make_feature();
    file.check(OGR_F_SetFromWithMap(copy.get(), original.get(), TRUE, places.data()) == OGRERR_NONE);
    if (type != wkbNone) OGR_F_SetGeometryDirectly(copy.get(), shape.release());
    std::vector<Record::Value> values = added.values_of(index);
    if (keeps_ids) {
      OGR_F_SetFID(copy.get(), table.features[index].id);
    } else {
      values.emplace_back(static_cast<double>(table.features[index].id));
    }
    file.set_values(copy.get(), first_added, values);
    file.add(copy.get());
  }
  file.finish();
}

}  // namespace geo::io
