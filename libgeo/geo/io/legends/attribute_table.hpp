#pragma once

#include "geo/core/legend.hpp"
#include "geo/io/table.hpp"

namespace geo::io {

/// Adds the names and colours of a raster attribute table, whatever its columns are called.
void add_attributes(const Table& table, Legend& legend);

/// The .vat.dbf that ArcGIS keeps beside a raster; empty if there is none.
Table esri_table_of(const std::string& raster);

}  // namespace geo::io
