#pragma once

#include "geo/io/products/acquisitions.hpp"
#include "geo/jobs/scenes/band_plan.hpp"
#include "geo/scene/calendar.hpp"
#include "geo/scene/composite.hpp"

namespace geo::jobs {

/// What results say of a series.
struct SeriesSummary {
  struct Acquisition {
    std::string name;
    std::optional<Date> date;
    std::optional<double> clear_share;  ///< if it has a mask, and they have been counted
  };
  struct Period {
    std::string name;
    std::optional<Date> from;  ///< none for all of the time
    std::optional<Date> to;
    std::vector<Acquisition> acquisitions;
    std::optional<double> gap_share;  ///< as `Composite::gap_shares`
  };

  SceneRecipe recipe;
  std::vector<Period> periods;
  std::size_t left_out = 0;  ///< acquisitions outside the periods or the grid
};

/// The acquisitions of a scene that has a period, from their names to their composite.
class Series {
 public:
  /// Finds the acquisitions and their periods. `spec` is complete. With what a model has `kept`, the periods are the
  /// like of those that it was trained on.
  Series(Job& job, SceneSpec spec, const Preparation* kept);

  std::size_t period_count() const { return calendar_ ? calendar_->count() : 1; }
  /// For a model to keep.
  void record_dates(SceneRecipe& recipe) const;

  /// The files of the acquisitions' own masks.
  std::vector<std::string> masks() const;

  /// Opens each acquisition that is in a period.
  Stacks open_stacks(Job& job);
  /// Takes the files of `stacks`. The series refers to the result from now on.
  std::unique_ptr<Composite> compose(Job& job, const Stacks& stacks, const IndexPlan& plan, const Grid& grid);

  /// The rasters and the metadata that it reads.
  std::vector<std::string> paths() const;
  /// As `io::Scene::prepare_pass`. The gaps are counted anew.
  void prepare_pass(bool with_halo, std::size_t spare_bytes, int jobs);
  /// A pass over each acquisition's masks.
  void count_clear(const Budget& budget);
  SeriesSummary summary() const;

 private:
  struct Member {
    io::Acquisition acquisition;
    std::string mask;  ///< its own file
    Window footprint;
    const io::Scene* scene = nullptr;
    std::optional<double> clear_share;
  };

  void find_members(Job& job, const Preparation* kept, const io::MaskFiles* masks);
  void place_members(const Stacks& stacks, const Grid& grid, Warnings& warnings);
  void check_empty_periods(Warnings& warnings) const;
  std::vector<io::Readers> share_readers(const Stacks& stacks, const Grid& grid, const Budget& budget) const;
  int period_of(const Member& member) const;

  SceneSpec spec_;
  std::optional<Calendar> calendar_;  // none for all of the time
  std::vector<Member> members_;       // in order of time
  std::size_t left_out_ = 0;
  bool straddles_blocks_ = false;  // the grid's blocks are not those of every acquisition
  Composite* composite_ = nullptr;
};

}  // namespace geo::jobs
