#pragma once

// Comparing a map with a reference, as assess and classify both do.

#include "geo/jobs/job.hpp"
#include "geo/jobs/label_options.hpp"
#include "geo/maps/accuracy/assessment.hpp"
#include "geo/report/map_figure.hpp"

namespace geo::jobs {

/// How to read a reference, which is of its map's season if `scene_dates` are the first and the last of a series.
io::LabelSpec reference_spec(const Job& job, const LabelOptions& options, const std::string& scene_dates);

/// Bounds on what a map or a reference holds.
struct LabelBounds {
  std::size_t classes = 0;
  std::size_t pixels = 0;  ///< or points
};

/// It reads all of `labels`, unless they are bytes.
LabelBounds bounds_of(const Labels& labels, const Budget& budget);

/// A reference on the grid of `map`.
std::unique_ptr<Labels> open_reference(const Job& job, const LabelOptions& options, const RasterInfo& map,
                                       const std::string& scene_dates, std::function<bool(ClassId)> map_has_class,
                                       Warnings& warnings);

/// What is wanted of a comparison, beside the error matrix.
struct Comparison {
  bool area_adjusted = false;  ///< even if the reference does not say that it is stratified
  bool pictures = false;
  std::size_t held_bytes = 0;  ///< beside its tiles; `forecast` sets it
  std::vector<Domain> zones;

  /// Adds the comparison of such a map with the reference.
  void forecast(MemoryForecast& memory, const Job& job, const RasterInfo& map, const LabelBounds& mapped,
                const Labels& reference);
  /// `map` is the file at `path`.
  Assessment run(Job& job, const Labels& map, const std::string& path, const Labels& reference) const;
};

/// Where the map agrees with its reference, of an assessment with pictures.
MapFigure::Panel disagreement_panel(const Assessment& assessment);

}  // namespace geo::jobs
