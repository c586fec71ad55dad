#pragma once

#include <memory>
#include <optional>

#include "geo/core/kernel.hpp"

namespace geo {

/// The kernel of a `RotatedTemplates`, and its template's size.
struct ScaleKernel {
  std::unique_ptr<Kernel> kernel;
  int size = 0;
};

/// The bands of `make_match_kernel`: Float32, Float32 degrees, the scale's index, and 1 at a hit.
enum MatchBand : std::uint8_t { match_score, match_angle, match_scale, match_hit };

/// Takes the best of the scales at each position where that scale's square fits the image and its disc touches no
/// nodata. A hit has the best score within `separation` pixels; a tie goes to the smaller row, then column.
std::unique_ptr<Kernel> make_match_kernel(std::vector<ScaleKernel> scales, int angles, double separation);

struct Hit {
  int col = 0;
  int row = 0;
  float score = 0;
  float angle = 0;
  int scale = 0;
};

/// Keeps the best hits of the tiles that it is shown.
class HitList {
 public:
  HitList(std::size_t most, std::optional<double> least_score) : most_(most), least_score_(least_score) {}

  void add(const Tile& tile);
  /// The best first. It leaves none here.
  std::vector<Hit> take();

  /// The most that it holds, if there can be so many hits. Its list grows by doubling.
  std::size_t bytes_for(std::size_t hits) const { return 2 * std::min(hits, most_before_dropping()) * sizeof(Hit); }
  /// How many reached the least score, kept or not.
  std::size_t found() const { return found_; }

 private:
  std::size_t most_before_dropping() const { return most_ + most_ / 4 + 1024; }
  void drop_the_worst();

  std::size_t most_;
  std::optional<double> least_score_;
  std::vector<Hit> hits_;
  std::size_t found_ = 0;
};

}  // namespace geo
