#pragma once

#include <map>
#include <vector>

#include "geo/core/labels.hpp"
#include "geo/pipeline/scan.hpp"

namespace geo {

/// The area of a pixel in each cell of a lattice over a part of a grid.
struct PixelAreas {
  Window region;
  Size cell;
  std::vector<double> square_metres;  ///< row by row; empty if the grid has no known place on the Earth

  double at(int col, int row) const {
    const std::size_t across = divide_up(region.width, cell.width);
    return square_metres[(row - region.row) / cell.height * across + (col - region.col) / cell.width];
  }
};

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

  bool knows_areas() const { return !areas_.square_metres.empty(); }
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
