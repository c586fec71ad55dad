#pragma once

#include <array>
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

  /// Calls `visit(begin, end, a pixel's hectares)` for the parts of a run of pixels in which that area is the same. It
  /// is 0 if it is unknown.
  template <class Visit>
  void split(int row, int begin, int end, Visit visit) const {
    constexpr double square_metres_per_hectare = 1e4;
    if (!known()) return visit(begin, end, 0.0);
    for (int next = 0; begin < end; begin = next) {
      next = std::min(end, region.col + round_up(begin - region.col + 1, cell.width));
      visit(begin, next, at(begin, row) / square_metres_per_hectare);
    }
  }
};

struct Cover {
  std::uint64_t pixels = 0;
  double hectares = 0;  ///< 0 if areas are unknown

  Cover& operator+=(const Cover& more) { return *this = {pixels + more.pixels, hectares + more.hectares}; }
  /// By area, or else by pixels.
  double share_of(const Cover& whole) const {
    return whole.hectares > 0 ? hectares / whole.hectares
                              : static_cast<double>(pixels) / static_cast<double>(whole.pixels);
  }
};

using Covers = std::map<ClassId, Cover>;

Cover total_of(const Covers& covers);
/// It is empty for a class that is not among them.
Cover cover_of(const Covers& covers, ClassId id);

/// Of a part of a map, such as a district.
struct ZoneCovers {
  std::string name;
  Covers covers;

  Cover of(ClassId id) const { return cover_of(covers, id); }
};

/// Adds up the valid pixels in runs of one tile, by their class in band 0.
class CoverCounter {
 public:
  CoverCounter(const Tile& tile, const PixelAreas& areas, Covers& covers)
      : tile_(tile), areas_(areas), covers_(covers) {}

  /// The pixels [begin, end) of a row of the grid.
  void add(int row, int begin, int end);
  /// Only then has `covers` all that was added.
  void flush();

 private:
  void count(std::size_t first, std::size_t end);
  void record(ClassId id, int pixels);

  const Tile& tile_;
  const PixelAreas& areas_;
  Covers& covers_;
  double pixel_area_ = 0;
  // Bytes of that area wait here. Neighbours are often of one class, and separate tables keep their increments from
  // waiting on each other.
  std::array<std::array<int, 256>, 4> tables_{};
  std::uint8_t highest_ = 0;
};

/// How much of a map each class covers.
class Census {
 public:
  explicit Census(PixelAreas areas = {}) : areas_(std::move(areas)) {}

  /// Counts the valid pixels of band 0.
  void add(const Tile& tile);

  const PixelAreas& areas() const { return areas_; }
  bool knows_areas() const { return areas_.known(); }
  const Covers& classes() const { return classes_; }
  Cover of(ClassId id) const { return cover_of(classes_, id); }
  Cover total() const { return total_of(classes_); }
  std::uint64_t pixels() const { return total().pixels; }

 private:
  PixelAreas areas_;
  Covers classes_;
};

/// A pass over all of a map or of labels.
inline Scan scan_of(const Labels& labels) { return {labels.info(), {&labels}}; }

/// More classes than the limit are an `InputError`.
Census take_census(const Labels& labels, const Budget& budget, PixelAreas areas = {});

/// The classes that were counted, as `labels` name and colour them.
Legend classes_in(const Census& census, const Labels& labels);

/// That `InputError`, if there are more.
void check_class_count(std::size_t classes, const Labels& labels);

}  // namespace geo
