#pragma once

// What the writers of vector files share.

#include <filesystem>

#include "geo/io/output/vector_writer.hpp"
#include "geo/io/vector/ogr.hpp"

namespace geo::io {

/// A new file with one layer, in the format that its extension names.
class LayerFile {
 public:
  /// `srs` may be null. `id_column` is the name of the FIDs in a GeoPackage, and may be empty.
  LayerFile(const std::string& path, OGRSpatialReferenceH srs, OGRwkbGeometryType type,
            const std::string& id_column = {});

  /// A `UsageError` if there is none for the file's extension.
  static GDALDriverH driver_for(const std::filesystem::path& path);

  const std::string& format() const { return format_; }
  /// Whether a spreadsheet opens it, in which text could be taken for a formula.
  bool is_for_spreadsheets() const { return is_workbook_ || format_ == "CSV"; }

  /// Returns its place. A format may have fields of its own in front, and may shorten the names.
  int add_field(OGRFieldDefnH definition);
  /// Returns the place of the first.
  int add_fields(const std::vector<Column>& columns);

  OgrFeature make_feature() const { return OgrFeature(OGR_F_Create(OGR_L_GetLayerDefn(layer_))); }
  /// Sets the fields from `first` on.
  void set_values(OGRFeatureH feature, int first, const std::vector<Record::Value>& values) const;
  void add(OGRFeatureH feature);
  /// The file is whole only if this returns.
  void finish();

  /// An `OutputError` unless that is so, and GDAL has reported no failure.
  void check(bool succeeded) const;

 private:
  std::filesystem::path path_;
  GDALDriverH driver_;
  std::string format_;
  bool is_workbook_;
  GdalErrors errors_;
  Dataset dataset_;
  OGRLayerH layer_ = nullptr;
  std::size_t count_ = 0;
};

}  // namespace geo::io
