#pragma once

// `--where`: OGR's attribute filter. A condition that it cannot read is a `UsageError`, which calls the file `name`.

#include <ogr_api.h>

#include "geo/io/table.hpp"

namespace geo::io {

/// From now on the layer gives only the features that meet `condition`, unless that is empty.
void filter_layer(OGRLayerH layer, const std::string& condition, const std::string& name);

/// The same for the rows of a table. A column that holds only numbers is compared as numbers.
void filter_rows(Table& table, const std::string& condition, const std::string& name);

}  // namespace geo::io
