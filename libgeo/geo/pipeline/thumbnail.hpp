#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "geo/core/legend.hpp"
#include "geo/core/raster.hpp"
#include "geo/pipeline/scan.hpp"

namespace geo {

/// Opaque colours are 0xffRRGGBB; 0 is transparent.
struct Picture {
  int width = 0;
  int height = 0;
  std::vector<std::uint32_t> pixels;
};

constexpr std::uint32_t opaque(Colour colour) { return 0xff000000 | colour; }

constexpr Colour cloud_colour = 0xd8dee8;
/// From dark blue through green to yellow, for a `share` from 0 to 1. Its lightness rises all the way.
Colour ramp_colour(double share);

/// The values at the ends of that ramp. Any beyond have those ends' colours.
struct Ramp {
  double low = 0;
  double high = 0;
  bool has_lower = false;
  bool has_higher = false;
  bool is_of_years = false;
};

/// The longest side of a picture in a report's page, in pixels.
constexpr int page_picture_side = 900;

/// Whether its rows run from south to north.
bool is_south_up(const Grid& grid);
/// `picture` of a raster on `grid`, upside down if that is south up.
Picture north_up(Picture picture, const Grid& grid);

/// Every n-th pixel of a class map and of its clouds, gathered as its tiles go by.
class Thumbnail {
 public:
  Thumbnail(const Window& region, int longest_side);

  void add(const Tile& tile);
  Picture paint(const Legend& legend) const;

  int step() const { return step_; }
  Size size() const { return size_; }
  const std::vector<std::optional<ClassId>>& ids() const { return ids_; }

 private:
  Window region_;
  int step_;
  Size size_;
  std::vector<std::optional<ClassId>> ids_;
  std::vector<bool> clouds_;
};

/// The most that it takes to gather and draw a thumbnail of `region`.
std::size_t picture_bytes(const Window& region, int longest_side);

/// The same of a scene: three bands as red, green and blue, or one as grey.
class SceneThumbnail {
 public:
  SceneThumbnail(const Window& region, int longest_side, std::vector<int> bands);

  /// Tiles may overlap, and reach beyond the region. Any thread may call this.
  void add(const Tile& tile);
  void exchange(Findings& findings);
  /// Adds all of the scene, in the pass that `scan_of` describes.
  void read(const RasterSource& scene, const Budget& budget);
  static Scan scan_of(const RasterSource& scene);

  /// Each band is stretched over its values, but for one in so many at either end.
  Picture paint(std::size_t one_outlier_in) const { return paint(stretches(one_outlier_in)); }
  /// Those stretches, by which another part of the scene can be painted alike. Empty if there are no values.
  std::vector<Ramp> stretches(std::size_t one_outlier_in) const;
  Picture paint(const std::vector<Ramp>& stretches) const;
  /// One of its bands in the colours of the ramp, stretched likewise. Without a ramp if the band has no value.
  std::pair<Picture, std::optional<Ramp>> paint_ramp(std::size_t band, std::size_t one_outlier_in) const;

  int step() const { return step_; }

 private:
  Window region_;
  int step_;
  Size size_;
  std::vector<int> bands_;
  std::vector<std::vector<float>> channels_;  // NaN where it is not valid
  std::vector<bool> clouds_;
  std::mutex mutex_;
};

}  // namespace geo
