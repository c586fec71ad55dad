#include "geo/maps/accuracy/disagreement.hpp"

namespace geo {

void DisagreementMap::add(const Tile& reference, const Tile& map) {
  const Window& window = map.window;
  for (int row = window.row; row < window.end_row(); ++row) {
    for (int col = window.col; col < window.end_col(); ++col) {
      const std::size_t pixel = window.offset(col, row);
      if (!reference.valid[pixel] || !map.valid[pixel]) continue;
      auto& cell = cells_[row / step_ * size_.width + col / step_];
      if (!cell) cell.emplace(reference.bands[0].at(pixel), map.bands[0].at(pixel));
      col += step_ - 1 - col % step_;
    }
  }
}

Picture DisagreementMap::paint(const Thumbnail& map, const std::map<ClassId, LandClass>& matches) const {
  Picture picture{size_.width, size_.height};
  const auto is_right = [&](ClassId reference, ClassId mapped) { return matches.at(reference).id == mapped; };
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    const auto& cell = cells_[i];
    const std::uint32_t background = map.ids()[i] ? opaque(unchecked) : 0;
    picture.pixels.push_back(cell ? opaque(is_right(cell->first, cell->second) ? agree : disagree) : background);
  }
  const int radius = std::max(size_.width, size_.height) / 200;
  const Window frame{0, 0, size_.width, size_.height};
  for (const auto& [point, mapped] : points_) {
    const Window dot =
        intersection(frame, {point.col / step_ - radius, point.row / step_ - radius, 2 * radius + 1, 2 * radius + 1});
    for (int row = dot.row; row < dot.end_row(); ++row) {
      std::fill_n(&picture.pixels[frame.offset(dot.col, row)], dot.width,
                  opaque(is_right(point.id, mapped) ? agree : disagree));
    }
  }
  return picture;
}

}  // namespace geo
