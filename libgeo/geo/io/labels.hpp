#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "geo/core/date.hpp"
#include "geo/core/error.hpp"
#include "geo/core/labels.hpp"
#include "geo/io/vector/features.hpp"
#include "geo/maps/reclass.hpp"

namespace geo::io {

struct LabelSpec {
  VectorSpec file;
  std::string field;
  std::optional<double> nodata;         ///< is unlabelled, besides a raster's own nodata and in place of any guess
  bool no_nodata = false;               ///< every value is a class
  Legend legend;                        ///< names and colours that take precedence over the file's
  bool as_reference = false;            ///< points are kept apart, and a field called "reference" is the default
  bool is_map = false;                  ///< so every value is a class, but for the extremes of wide types
  std::vector<std::string> quantities;  ///< fields of measurements in place of classes; `field` is the first
  std::optional<ReclassTable> reclass;  ///< is applied to the classes as they are read
  std::function<bool(ClassId)> map_has_class;  ///< of a reference; it may have to read the map
  std::optional<DaySpan> season_of_map;        ///< of a reference, if the map is of a series
  std::vector<std::string> date_fields;        ///< that say when a label holds, or "none"; by default the usual ones
  std::optional<YearOfSeason> year_of_season;  ///< if the user has said
  std::string background;                      ///< the class of what is unlabelled within their extent; may be empty
  bool may_be_whole = false;                   ///< labels that have such a class are then left as they are
  std::string group_field;                     ///< whose features are tested together; may be empty
  std::shared_ptr<const std::vector<FeatureTable>> layers;       ///< of the file, if they have been read
  std::optional<std::set<std::optional<DaySpan>>> wanted_dates;  ///< of those layers' features; by default all
};

/// A raster or a vector file, as labels on the grid of `target`. To reclass a raster, or to
/// find what is unlabelled in one that does not say, it reads it once within `budget`.
std::unique_ptr<Labels> open_labels(const LabelSpec& spec, const RasterInfo& target, const Budget& budget,
                                    Warnings& warnings);

/// A class map on its own grid, or on that of `onto`. In it 0 is a class, unless it is declared as nodata or is
/// `nodata`.
std::unique_ptr<Labels> open_map(const std::string& path, const Legend& legend, Warnings& warnings,
                                 std::optional<double> nodata = {}, const RasterInfo* onto = nullptr);

std::unique_ptr<Labels> open_plots(const LabelSpec& spec, const RasterInfo& target, Warnings& warnings);
std::unique_ptr<Labels> open_vector_labels(const LabelSpec& spec, const RasterInfo& target, Warnings& warnings);

}  // namespace geo::io
