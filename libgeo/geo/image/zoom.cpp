#include "geo/image/zoom.hpp"

namespace geo {

Zoom::Zoom(Size image, double factor, bool on_nodes, std::vector<Band> image_bands)
    : across{image.width, static_cast<int>(std::nearbyint(image.width * factor)), on_nodes},
      down{image.height, static_cast<int>(std::nearbyint(image.height * factor)), on_nodes},
      bands(std::move(image_bands)) {}

Window Zoom::input_window(const Window& output) const {
  const int col = across.taps(output.col).first;
  const int row = down.taps(output.row).first;
  return {col, row, across.taps(output.end_col() - 1).first + 4 - col, down.taps(output.end_row() - 1).first + 4 - row};
}

Grid Zoom::output_grid(const Grid& input) const {
  const Point step{static_cast<double>(across.from) / across.to, static_cast<double>(down.from) / down.to};
  // On nodes it is the first pixel's centre that stays in place, rather than its corner.
  const Point corner = across.on_nodes ? Point{0.5 - step.x / 2, 0.5 - step.y / 2} : Point{};
  return input.resample({across.to, down.to}, corner, step);
}

}  // namespace geo
