#pragma once

#include "context.hpp"
#include "geo/io/labels.hpp"
#include "geo/report/accuracy_report.hpp"

namespace landsift {

namespace opt {

inline const Option reference{.name = "reference",
                              .kind = Kind::raster_or_vector,
                              .value_name = "FILE",
                              .help = "What is truly there: a raster, polygons or points, in any CRS",
                              .required = true};
inline const Option area_adjusted{
    .name = "area-adjusted",
    .help = "Also estimate accuracies and class areas with 95% intervals, for a stratified random sample"};
inline const Option report{.name = "report",
                           .kind = Kind::file_output,
                           .value_name = "FILE",
                           .help = "Write the accuracy report as .html, .csv, .json or .txt; may be given again",
                           .arity = Arity::repeated};

}  // namespace opt

/// The report files of a run, reserved before any work.
class Reports {
 public:
  Reports(Context& context, const std::vector<std::string>& paths);

  bool want_pictures() const;
  void write(const std::shared_ptr<const geo::Assessment>& shared, geo::ReportContext about) const;

 private:
  Context& context_;
  std::vector<std::pair<std::string, std::string>> files_;  // each one's extension, and where it is staged
};

/// Compares the map, which is the file at `path`, with a reference on its grid.
geo::Assessment assess_map(Context& context, const std::string& path, const geo::Labels& map,
                           const geo::Labels& reference, const Reports& reports);

}  // namespace landsift
