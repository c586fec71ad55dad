#pragma once

// What the jobs that start from a class map share.

#include "geo/core/labels.hpp"
#include "geo/core/training_marks.hpp"
#include "geo/engine/engine.hpp"
#include "geo/io/vector/zones.hpp"
#include "geo/jobs/images/images.hpp"
#include "geo/report/areas_report.hpp"

namespace geo::jobs {

struct MapSpec {
  std::string path;
  std::string legend;            ///< a file, or the name of a built-in legend; may be empty
  std::optional<double> nodata;  ///< besides the file's own
  bool has_quantities = false;   ///< the user says so

  /// On its own grid, or on that of `onto`.
  std::unique_ptr<Labels> open(const Job& job, const RasterInfo* onto = nullptr) const;
};

/// A map that is nodata throughout is an `InputError`. `legend` is the one that it was opened with.
void check_census(Job& job, const Census& census, const Labels& map, const std::string& legend);
/// With its areas, and so checked.
Census census_of(Job& job, const Labels& map, const std::string& legend);

/// A map on this grid, in the smallest type that holds its classes.
io::RasterLayout map_layout(const Grid& grid, const Legend& classes);

/// Reserves a class map at once, and later fills it.
class MapWriter {
 public:
  MapWriter(Job& job, const RasterOutput& output);

  const std::string& staged() const { return staged_; }
  /// Makes the map keep the scene's date and the training marks of the map that it is made from, whose classes may
  /// have changed.
  void inherit(const std::string& path, const Reclassing* change = nullptr);

  /// The map records the job's settings, unless the layout has those of another.
  RasterResult write(const std::string& task, const RasterSource& source, io::RasterLayout layout,
                     const Kernel& kernel = Identity(), std::size_t held_bytes = 0);

 private:
  Job& job_;
  io::RasterFormat format_;
  std::string staged_;
  std::string scene_date_;
  TrainingMarks training_marks_;
};

struct Sieve {
  int min_pixels = 1;
  int connectivity = 4;
};

/// A map in which each smaller patch has joined its largest neighbour. Its pixels are in a file beside `staged` while
/// it lives.
class SievedMap {
 public:
  /// `classes` are all that `map` holds.
  SievedMap(Job& job, const Labels& map, const Legend& classes, const Sieve& sieve, const std::string& staged);
  SievedMap(const SievedMap&) = delete;
  SievedMap& operator=(const SievedMap&) = delete;
  ~SievedMap();

  /// Without names or a place on the Earth.
  const Labels& ids() const { return *ids_; }

 private:
  std::string path_;
  std::unique_ptr<Labels> ids_;
};

/// All may be empty.
struct ZoneSpec {
  std::string path;
  std::string field;
  std::string layer;
  std::string layer_option = "layer";  ///< the name of the option that gives it

  /// None without a path.
  std::optional<io::ZoneFile> open(const std::string& encoding, Warnings& warnings) const;
};

/// Warns of zones that are empty or partly mapped, so that nobody takes the mapped part for all. It is an `InputError`
/// if all are empty. `mapped_pixels` is given a zone's place in the list.
void check_zones(const io::ZoneFile& file, const std::vector<io::Zone>& zones, const RasterInfo& map,
                 const std::function<std::uint64_t(std::size_t)>& mapped_pixels, Warnings& warnings);
/// The same of zones in which a class map has been counted.
void check_zones(const io::ZoneFile& file, const std::vector<io::Zone>& zones, const RasterInfo& map,
                 const Areas& areas, Warnings& warnings);

/// Counts the map in `zones`, which are on its grid. Their counts move into the result.
Areas count_by_zone(Engine& engine, const Labels& map, std::vector<io::Zone>& zones);

}  // namespace geo::jobs
