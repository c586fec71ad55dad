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
  bool known() const { return !square_metres.empty(); }
  /// Of the pixels [begin, end) of a row; 0 if the areas are unknown.
  double hectares(int row, int begin, int end) const;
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

  bool knows_areas() const { return areas_.known(); }
  const std::map<ClassId, Cover>& classes() const { return classes_; }
  Cover of(ClassId id) const { return classes_.contains(id) ? classes_.at(id) : Cover{}; }
  Cover total() const;
  std::uint64_t pixels() const { return total().pixels; }

 private:
  PixelAreas areas_;
  std::map<ClassId, Cover> classes_;
};

/// A pass over all of a map or of labels.
inline Scan scan_of(const Labels& labels) { return {labels.info(), {&labels}}; }

/// More classes than the limit are an `InputError`.
Census take_census(const Labels& labels, const Budget& budget, PixelAreas areas = {});

/// The classes that were counted, as `labels` name and colour them.
Legend classes_in(const Census& census, const Labels& labels);

/// `seen`, and the other classes that `legend` names. A palette alone lists values that are no classes.
Legend with_named(Legend seen, const Legend& legend);

/// That `InputError`, if there are more.
void check_class_count(std::size_t classes, const Labels& labels);

}  // namespace geo
