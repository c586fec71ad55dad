#pragma once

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

/// `picture` of a raster on `grid`, upside down if its rows run from south to north.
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

/// The most that it takes to gather and draw a thumbnail or a quicklook of `region`.
std::size_t picture_bytes(const Window& region, int longest_side);

struct Quicklook {
  Picture picture;
  int step = 1;  ///< it has every n-th pixel
};

/// The pass that `quicklook` makes.
Scan quicklook_scan(const RasterSource& scene);

/// The first three bands as red, green and blue, or else the first as grey, each stretched over 99% of its values.
Quicklook quicklook(const RasterSource& scene, int longest_side, const Budget& budget);

}  // namespace geo
