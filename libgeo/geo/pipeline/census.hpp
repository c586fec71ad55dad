#pragma once

#include <map>
#include <vector>

#include "geo/core/labels.hpp"
#include "geo/pipeline/scan.hpp"

namespace geo {

/// Square metres in one pixel of each row of a grid; empty if the grid has no known place on the Earth.
using PixelAreas = std::vector<double>;

/// How much of a map each class covers.
class Census {
 public:
  struct Cover {
    std::uint64_t pixels = 0;
    double hectares = 0;
  };

  explicit Census(PixelAreas areas = {}) : areas_(std::move(areas)) {}

  /// Counts the valid pixels of band 0.
  void add(const Tile& tile);

  bool knows_areas() const { return !areas_.empty(); }
  const std::map<ClassId, Cover>& classes() const { return classes_; }
  Cover of(ClassId id) const { return classes_.contains(id) ? classes_.at(id) : Cover{}; }
  std::uint64_t pixels() const;

 private:
  PixelAreas areas_;
  std::map<ClassId, Cover> classes_;
};

/// A pass over all of a map or of labels.
inline Scan scan_of(const Labels& labels) { return {labels.info(), {&labels}}; }

/// More classes than the limit are an `InputError`.
Census take_census(const Labels& labels, const Budget& budget);

/// That `InputError`, if there are more.
void check_class_count(std::size_t classes, const Labels& labels);

}  // namespace geo
