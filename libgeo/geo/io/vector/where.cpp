#include "geo/io/vector/where.hpp"

#include <ogr_feature.h>

#include "geo/core/error.hpp"
#include "geo/io/gdal.hpp"
#include "geo/io/vector/numbers.hpp"
#include "geo/io/vector/ogr.hpp"

namespace geo::io {
namespace {

[[noreturn]] void refuse_condition(const std::string& name, const GdalErrors& errors) {
  // SQLite's message repeats the whole query before it gives the cause.
  const std::string failure = errors.failure();
  const std::size_t cause = failure.rfind(" - ");
  throw UsageError("{} does not fit {}: {:.200}; text goes in single quotes, as in \"crop = 'maize'\"", option("where"),
                   name, cause == std::string::npos ? failure : failure.substr(cause + 3));
}

bool holds_only_numbers(const Table& table, std::size_t column) {
  const auto is_number = [&](const Table::Row& row) {
    return is_missing(row.cells[column]) || number_in(row.cells[column]).has_value();
  };
  const auto is_filled = [&](const Table::Row& row) { return !is_missing(row.cells[column]); };
  return std::ranges::all_of(table.rows, is_number) && std::ranges::any_of(table.rows, is_filled);
}

}  // namespace

void filter_layer(OGRLayerH layer, const std::string& condition, const std::string& name) {
  if (condition.empty()) return;
  const GdalErrors errors;
  if (OGR_L_SetAttributeFilter(layer, condition.c_str()) != OGRERR_NONE) refuse_condition(name, errors);
  const OgrFeature first(OGR_L_GetNextFeature(layer));  // a database reads the condition only now
  if (errors.failed()) refuse_condition(name, errors);
  OGR_L_ResetReading(layer);
}

void filter_rows(Table& table, const std::string& condition, const std::string& name) {
  if (condition.empty()) return;
  const GdalErrors errors;
  const Handle<OGRFeatureDefnH, OGR_FD_Release> definition(OGR_FD_Create("table"));
  OGR_FD_Reference(definition.get());
  std::vector<bool> is_numeric;
  for (std::size_t column = 0; column < table.header.size(); ++column) {
    // A column that the condition does not name is neither looked at nor filled in.
    const bool is_named = casefold(condition).find(casefold(table.header[column])) != std::string::npos;
    is_numeric.push_back(is_named && holds_only_numbers(table, column));
    OGRFieldDefn field(table.header[column].c_str(), is_numeric.back() ? OFTReal : OFTString);
    OGR_FD_AddFieldDefn(definition.get(), OGRFieldDefn::ToHandle(&field));
  }
  OGRFeatureQuery query;
  if (query.Compile(OGRFeatureDefn::FromHandle(definition.get()), condition.c_str()) != OGRERR_NONE)
    refuse_condition(name, errors);

  const CPLStringList used(query.GetUsedFields());
  std::erase_if(table.rows, [&](const Table::Row& row) {
    OGRFeature feature(OGRFeatureDefn::FromHandle(definition.get()));
    feature.SetFID(row.line);
    for (int i = 0; i < used.size(); ++i) {
      const int column = feature.GetFieldIndex(used[i]);
      if (column < 0 || is_missing(row.cells[column])) continue;
      if (is_numeric[column]) {
        feature.SetField(column, number_in(row.cells[column]).value());
      } else {
        feature.SetField(column, row.cells[column].c_str());
      }
    }
    return !query.Evaluate(&feature);
  });
}

}  // namespace geo::io
