#pragma once

#include "geo/io/labels.hpp"
#include "geo/jobs/job.hpp"
#include "geo/jobs/scenes/open_scene.hpp"

namespace geo::jobs {

/// Labels or a reference, and how to read them. All but the paths may be empty.
struct LabelOptions {
  std::vector<std::string> paths;  ///< one raster, or vector files to pool
  std::string field;
  std::string layer;
  std::string crs;  ///< as users type one
  std::optional<double> nodata;
  bool no_nodata = false;
  std::string legend;                   ///< a file, or the name of a built-in legend
  std::vector<std::string> xy;          ///< the columns of a table that hold its coordinates
  std::vector<std::string> quantities;  ///< fields of measurements, in place of `field`
  std::string reclass;                  ///< a table to apply to the classes
  bool shares_reclass = false;          ///< other labels have that table too
  std::string where;                    ///< a condition in SQL
  std::string background;               ///< the class of what is unlabelled
  bool shares_background = false;       ///< that was meant for other labels, and these may not need it
  std::vector<std::string> date_fields;
  std::optional<YearOfSeason> year_of_season;
};

/// Warns if the legend has none of `classes`, to which it has been applied.
void check_legend(const Legend& legend, const std::string& name, const Legend& classes, Warnings& warnings);
/// The same for one of the job's legends.
void check_legend(Job& job, const std::string& name_or_path, const Legend& classes);

io::LabelSpec label_spec(const Job& job, const LabelOptions& options);

}  // namespace geo::jobs
