#pragma once

#include "geo/features/composite/calendar.hpp"
#include "geo/features/composite/composite.hpp"
#include "geo/io/products/series_inputs.hpp"
#include "geo/jobs/scenes/band_plan.hpp"
#include "geo/jobs/scenes/series_summary.hpp"

namespace geo::jobs {

/// A pass over a scene, as far as reading has to know it beforehand.
struct Pass {
  Window region;
  bool with_halo = false;
  bool is_followed = false;  ///< by another pass, for which what has been decoded is kept
  bool reads_all = false;    ///< of its region, row by row
};

/// The acquisitions of a scene that has a period, from their names to their composite.
class Series {
 public:
  /// Finds the deliveries and their periods. `spec` is complete. With what a model has `kept`, the periods are the
  /// like of those that it was trained on.
  Series(Job& job, SceneSpec spec, const Kept* kept);

  std::size_t period_count() const { return calendar_ ? calendar_->count() : 1; }
  /// The files of the deliveries' own masks.
  const std::vector<std::string>& masks() const { return masks_; }

  /// Opens each delivery that is in a period.
  Stacks open_stacks(Job& job, bool seeks_unknown_quality);
  /// Takes the files of the sensors' stacks. The series refers to the result from now on.
  std::unique_ptr<RasterSource> compose(Job& job, const std::vector<Sensor>& sensors, const Grid& grid);

  /// The rasters and the metadata that it reads.
  std::vector<std::string> paths() const;
  /// As `io::Scene::prepare_pass`, and it moves the work to the GPU if that pays. The gaps are counted anew.
  void prepare_pass(Job& job, const Pass& pass);
  /// None unless all its composites are made on the GPU.
  std::optional<ResidentNeeds> resident_needs() const;
  /// Where its composites are made.
  const Backend& device() const;
  /// A pass over each acquisition's masks.
  void count_clear(const Budget& budget);
  SeriesSummary summary() const;

 private:
  /// One tile of an acquisition.
  struct Member {
    std::shared_ptr<Stack> stack;
    int sensor = 0;
    int acquisition = 0;  ///< the same for the tiles of one, which follow each other
    std::optional<Date> date;
    Window footprint;
    const io::Scene* scene = nullptr;
    std::optional<double> clear_share;
  };

  Budget own_budget(const Job& job) const { return job.budget().shared_by(spec_.opened_together); }
  void find_deliveries(Job& job, const Kept* kept, const io::MaskFiles* masks);
  std::vector<Date> dates_in_range(const std::function<bool(Date)>& is_in_range) const;
  void place_members(const std::vector<Sensor>& sensors, const Grid& grid, Warnings& warnings);
  void describe_kinds();
  void check_empty_periods(int sensor, const std::string& whose, Warnings& warnings) const;
  std::vector<io::Readers> share_readers(const Grid& grid, const Budget& budget) const;
  std::vector<Layer> open_layers(const std::vector<Sensor>& sensors, const Grid& grid, const Budget& budget);
  SharedMemory make_room_for_cubes(const Budget& budget);
  std::optional<BlockPass> plan_blocks(const Pass& pass, const Budget& budget) const;
  void foresee_decoding(const Job& job) const;
  double core_seconds(std::size_t pixels) const;
  std::size_t bytes_of_a_row() const;
  int period_of(const Member& member) const;
  StepSettings settings(std::size_t sensors) const;

  SceneSpec spec_;
  std::optional<Calendar> calendar_;  // none for all of the time
  std::vector<Delivery> deliveries_;  // in order of time, until they are opened
  std::vector<std::string> masks_;    // one for each of those, or none
  std::shared_ptr<io::CubeCache> cube_cache_;
  std::vector<std::shared_ptr<io::Cube>> cubes_;
  std::size_t cube_bytes_ = 0;   // what their cache holds unless memory is to spare
  std::vector<Member> members_;  // sensor by sensor, in order of time
  std::vector<SeriesSummary::Kind> kinds_;
  std::size_t left_out_ = 0;
  bool straddles_blocks_ = false;  // the grid's blocks are not those of every acquisition
  std::vector<Composite*> composites_;
  const Backend* gpu_ = nullptr;  // if any composite is made there
  bool has_chosen_device_ = false;
};

/// Those of all the deliveries of a complete `spec`, in order and whatever its range. Empty if one has no date.
std::vector<Date> acquisition_dates(Job& job, SceneSpec spec);

}  // namespace geo::jobs
