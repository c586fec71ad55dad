#pragma once

#include <functional>

#include "geo/core/error.hpp"
#include "geo/core/labels.hpp"
#include "geo/core/training_marks.hpp"
#include "geo/maps/accuracy/area_adjusted.hpp"
#include "geo/pipeline/thumbnail.hpp"

namespace geo {

/// A zone of a map, whose areas are to be estimated from the points of all of it.
struct Domain : ZoneCovers {
  std::function<bool(int col, int row)> holds;
};

/// All that a report says.
struct Assessment {
  /// `classes` has every id of `pairs`; `unit` is what was counted, such as "pixel".
  Assessment(const Legend& classes, const PairCounts& pairs, std::string unit);

  ErrorMatrix matrix;
  Accuracy accuracy;
  std::string unit;
  std::optional<AreaAdjusted> adjusted;
  std::vector<std::string> notes;  ///< caveats, and why a measure is undefined

  struct Zone : ZoneCovers {
    std::size_t points = 0;
    std::vector<Estimate> hectares;  ///< in the order of the matrix
  };
  std::vector<Zone> zones;

  /// Of a cross-validation that held out each group by itself.
  struct Group {
    std::string name;
    std::size_t count = 0;
    double overall = 0;
  };
  std::vector<Group> groups;
  std::string group_word;

  /// Neighbouring pixels are no independent draws, so they give no interval.
  bool has_intervals() const { return unit == "point"; }
  /// Weighted, if the points were. Null if that leaves it undefined.
  const Accuracy* best_accuracy() const {
    if (!adjusted) return &accuracy;
    return adjusted->weighted ? &adjusted->weighted->accuracy : nullptr;
  }

  /// These are there if the whole map was read.
  std::optional<Census> census;
  Legend map_legend;
  Picture map_picture;
  Picture disagreement_picture;
};

struct AssessOptions {
  bool area_adjusted = false;  ///< a reference that says that it is stratified is weighed in any case
  bool pictures = false;
  PixelAreas areas;
  TrainingMarks training_marks;
  Budget budget;
  Progress progress;
  std::span<const Domain> zones;  ///< they need `area_adjusted`, and known areas

  bool reads_whole_map(const Labels& reference) const { return area_adjusted || pictures || reference.is_stratified(); }
};

/// The most that `assess` holds beside its tiles, for so many classes and compared pixels, and for its pictures.
std::size_t assessment_bytes(std::size_t reference_classes, std::size_t map_classes, std::size_t compared,
                             int matrices = 1);
std::size_t assessment_picture_bytes(const Window& map);

/// Streams both through memory; `reference` is on the map's grid. Without pictures or areas it reads only the
/// parts of the map that have a reference.
Assessment assess(const Labels& map, const Labels& reference, const AssessOptions& options, Warnings& warnings);

}  // namespace geo
