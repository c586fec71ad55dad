#pragma once

#include "geo/io/labels.hpp"
#include "geo/io/raster/scene.hpp"
#include "geo/jobs/job.hpp"
#include "geo/learn/train.hpp"
#include "geo/pipeline/cloud_count.hpp"

namespace geo::jobs {

struct SceneSpec {
  std::vector<std::string> files;  ///< rasters or products, to be stacked
  std::vector<std::string> bands;  ///< by number or name; by default all but alpha
  io::SceneOptions reading;
};

/// What results say of a scene.
struct SceneSummary {
  Size size;
  std::vector<Band> bands;
  std::vector<std::string> band_files;  ///< one for each band
  std::string product;                  ///< may be empty
  std::optional<Date> date;
  std::optional<double> cloud_share;  ///< if clouds are hidden
};

/// A scene, and which of its files' bands it has.
struct OpenScene {
  std::unique_ptr<io::Scene> raster;
  SampleOrigin origin;
  std::optional<Date> date;

  const RasterInfo& info() const { return raster->info(); }
  SceneSummary summary(const CloudCount& clouds) const {
    return {info().grid.size(), info().bands, raster->band_sources(), origin.product, date, clouds.share()};
  }
  /// For a job that does not read the whole scene anyway: a pass over its masks alone.
  CloudCount count_clouds(const Budget& budget) const;
};

io::BandStack open_stack(Job& job, const std::vector<std::string>& files);
/// Those that `spec` lists, or else all that are worth training on.
std::vector<int> choose_bands(Job& job, io::BandStack& stack, const SceneSpec& spec);
OpenScene open_scene(Job& job, io::BandStack stack, const std::vector<int>& positions, const io::SceneOptions& reading);
OpenScene open_scene(Job& job, const SceneSpec& spec);

/// Labels or a reference, and how to read them. All but the paths may be empty.
struct LabelOptions {
  std::vector<std::string> paths;  ///< one raster, or vector files to pool
  std::string field;
  std::string layer;
  std::string crs;  ///< as users type one
  std::optional<double> nodata;
  bool no_nodata = false;
  std::string legend;           ///< a file, or the name of a built-in legend
  std::vector<std::string> xy;  ///< the columns of a table that hold its coordinates

  /// Adds its files to a job's.
  void add_to(JobInputs& inputs) const;
};

/// Warns if the legend has none of `classes`, to which it has been applied.
void check_legend(const Legend& legend, const std::string& name, const Legend& classes, Warnings& warnings);
/// The same for one of the job's legends.
void check_legend(Job& job, const std::string& name_or_path, const Legend& classes);

io::LabelSpec label_spec(const Job& job, const LabelOptions& options);

}  // namespace geo::jobs
