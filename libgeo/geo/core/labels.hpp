#pragma once

#include <span>

#include "geo/core/legend.hpp"
#include "geo/core/matrix.hpp"
#include "geo/core/raster.hpp"
#include "geo/core/row_run.hpp"

namespace geo {

struct LabelPoint {
  int col = 0;
  int row = 0;
  ClassId id = 0;
  std::optional<ClassId> map_class;  ///< its class in the map that it was drawn from
  std::size_t stratum = 0;           ///< among `Labels::strata()`, if there are any
};

/// A part of a map from which points were drawn at random.
struct Stratum {
  std::string name;
  double pixels = 0;  ///< 0 if the file does not say
  std::optional<double> hectares;
  std::size_t points = 0;  ///< those that have a label, on this grid or not
};

/// What was measured at some places, in place of their classes.
struct Quantities {
  std::vector<std::string> names;
  Matrix values;  ///< a row for each place, and a column for each name
};

/// Points, lines or polygons at which quantities were measured. Each is one sample, even where several share a pixel.
struct Plots {
  std::vector<Run> runs;  ///< in order; the owner of each is its plot
  Quantities quantities;
  std::vector<bool> is_complete;    ///< whether it has all its values
  std::vector<bool> is_wanted;      ///< or else it has no runs, and is left out without a word
  std::vector<std::string> titles;  ///< how the user knows each
};

/// A tile without bands, whose valid pixels are those of the sorted runs.
inline Tile covered_by(const std::vector<Run>& runs, const Window& window) {
  Tile tile(window, {});
  std::ranges::fill(tile.valid, 0);
  for_each_run(runs, window,
               [&](std::size_t first, int length, int /*owner*/) { std::fill_n(&tile.valid[first], length, 1); });
  return tile;
}

/// Labels seen on a scene's grid. Band 0 of a tile holds class ids in an integer type, and `valid` says which
/// pixels are labelled. Labels drawn as features have an Int32 band 1 too, with the feature's number.
class Labels : public RasterSource {
 public:
  /// False only if no pixel of `window` is labelled.
  virtual bool may_touch(const Window& window) const = 0;

  /// The names and colours that are known. Tiles may hold further ids.
  virtual const Legend& legend() const = 0;

  /// Says why no pixel is labelled, with the extents of the labels and of the grid.
  virtual std::string explain_miss() const = 0;

  /// The pixels of 0 that are taken as unlabelled in a raster that declares no nodata.
  virtual std::uint64_t zeros_left_out() const { return 0; }

  /// Points that were asked to be kept apart, because each counts even where several share a pixel.
  /// They are in no tile.
  virtual std::span<const LabelPoint> points() const { return {}; }
  /// The strata of those points, if the file gives them.
  virtual std::span<const Stratum> strata() const { return {}; }
  /// Whether they are all points, and say that they were drawn by strata or by the classes of a map.
  virtual bool is_stratified() const { return false; }

  /// Each feature's value in the field that groups them; empty if there is no such field.
  virtual std::span<const std::string> group_names() const { return {}; }

  /// What features cover and yet leave without a class, since they have none or disagree. They are sorted.
  virtual const std::vector<Run>& undecided() const {
    static const std::vector<Run> none;
    return none;
  }

  /// Null unless they give quantities. Their tiles then have no band, and only say which pixels are covered.
  virtual const Plots* plots() const { return nullptr; }
};

}  // namespace geo
