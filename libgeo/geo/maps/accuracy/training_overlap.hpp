#pragma once

#include <array>
#include <mutex>
#include <set>

#include "geo/core/tile.hpp"
#include "geo/core/training_marks.hpp"
#include "geo/maps/accuracy/error_matrix.hpp"

namespace geo {

/// Finds out whether a reference holds the data that a map was trained on.
class TrainingOverlap {
 public:
  TrainingOverlap(TrainingMarks marks, const Grid& grid);

  /// Of a pixel that the map has, and to which the reference gives this class.
  void add(int col, int row, ClassId reference);
  /// The same of all such pixels of a window.
  void add(const Tile& reference, const Tile& mapped);

  /// The share of the marks that the reference has, if that is clearly more than chance gives. `matches` has the map's
  /// class for each of the reference's, and `pairs` are counted by the map's classes on both sides.
  Measure share_found(const std::map<ClassId, LandClass>& matches, const PairCounts& pairs) const;

 private:
  std::uint32_t hash_at(int col, int row) const { return marks_.hash_at(transform_({col + 0.5, row + 0.5})); }
  bool may_be_mark(std::uint32_t hash) const { return is_end_of_mark_[hash % is_end_of_mark_.size()]; }

  TrainingMarks marks_;
  Affine transform_;
  std::array<bool, 1 << 14> is_end_of_mark_{};  // by a hash's last bits
  std::mutex mutex_;
  std::set<TrainingMarks::Mark> found_;  // with the reference's classes
};

}  // namespace geo
