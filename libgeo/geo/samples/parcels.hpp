#pragma once

// Which labels are which parcels. They are matched by their pixels, since they may come from different files.

#include <optional>

#include "geo/core/legend.hpp"
#include "geo/core/row_run.hpp"

namespace geo {

/// The pixels of some features.
struct Footprints {
  std::vector<Run> runs;  ///< in order; the owner of each is its feature
  std::vector<std::int64_t> ids;
  std::vector<bool> are_polygons;

  std::size_t size() const { return ids.size(); }
};

/// The parcels, and the labels that lie on them.
class ParcelMatch {
 public:
  /// A label without a class has no runs.
  ParcelMatch(const Footprints& parcels, const Footprints& labels, std::span<const std::optional<ClassId>> classes);

  /// How many pixels of the grid a parcel holds, valid or not.
  std::size_t parcel_pixels(std::size_t parcel) const { return pixels_[parcel]; }
  /// Those that share a pixel with another.
  const std::vector<bool>& overlapping() const { return overlapping_; }
  /// The parcel whose pixels are a label's sample: one that has the very same, or that holds a point or a line.
  std::optional<int> parcel_of(std::size_t label) const { return parcel_of_[label]; }
  /// What the labels that are this parcel say, if there are any.
  std::optional<ClassId> declared(std::size_t parcel) const { return declared_[parcel]; }
  /// Each parcel with each label that is that parcel: they share most of the smaller one's pixels.
  const std::vector<std::pair<int, int>>& pairs() const { return pairs_; }

 private:
  std::vector<std::size_t> pixels_;  // of the parcels, and then of the labels
  std::vector<bool> overlapping_;
  std::vector<std::optional<int>> parcel_of_;
  std::vector<std::optional<ClassId>> declared_;
  std::vector<std::pair<int, int>> pairs_;
};

/// The runs of both in order, with the labels numbered after the parcels.
std::vector<Run> merged_runs(const Footprints& parcels, const Footprints& labels);

}  // namespace geo
