#include "geo/core/thumbnail.hpp"

namespace geo {

Thumbnail::Thumbnail(const Window& region, int longest_side)
    : region_(region),
      step_(divide_up(std::max(region.width, region.height), longest_side)),
      size_{divide_up(region.width, step_), divide_up(region.height, step_)},
      ids_(static_cast<std::size_t>(size_.width) * size_.height) {}

void Thumbnail::add(const Tile& tile) {
  const Window& window = tile.window;
  for (int y = divide_up(window.row - region_.row, step_); region_.row + y * step_ < window.end_row(); ++y) {
    for (int x = divide_up(window.col - region_.col, step_); region_.col + x * step_ < window.end_col(); ++x) {
      const std::size_t pixel = window.offset(region_.col + x * step_, region_.row + y * step_);
      if (tile.valid[pixel]) ids_[y * size_.width + x] = static_cast<ClassId>(tile.bands[0].at(pixel));
    }
  }
}

Picture Thumbnail::paint(const Legend& legend) const {
  Picture picture{size_.width, size_.height};
  for (const auto& id : ids_) {
    const LandClass* known = id ? legend.find(*id) : nullptr;
    picture.pixels.push_back(id ? opaque(known ? known->shade() : LandClass{.id = *id}.shade()) : 0);
  }
  return picture;
}

}  // namespace geo
