#include "geo/report/map_figure.hpp"

#include <fmt/format.h>

#include <cmath>

#include "geo/core/text.hpp"
#include "geo/io/crs.hpp"

namespace geo {
namespace {

using enum Drawing::Text::Anchor;

constexpr Font small{11};
constexpr double axis_room = 22;
constexpr double tick = 4;
constexpr double most_between_ticks = 210;
constexpr double strip_height = 42;  // of the scale bar and the arrow
constexpr double least_strip_width = 280;

/// The largest of 1, 2, 5, 10 and so on that is no more than `most`.
double round_down(double most) {
  const double unit = std::pow(10, std::floor(std::log10(most)));
  return unit * (most >= 5 * unit ? 5 : most >= 2 * unit ? 2 : 1);
}

std::string coordinate_text(double value, double step, bool in_degrees, bool is_y) {
  const int decimals = std::max(0, -static_cast<int>(std::floor(std::log10(step) + 1e-9)));
  if (!in_degrees) return with_commas(value + 0.0, decimals);
  if (!is_y) value = std::remainder(value, 360);
  const char* side = value == 0 ? "" : is_y ? (value > 0 ? "N" : "S") : (value > 0 ? "E" : "W");
  return fmt::format("{:.{}f}°{}", std::abs(value), decimals, side);
}

/// Along the bottom, or up the left side.
void add_ticks(Drawing& drawing, const Grid& grid, Point size, bool is_y) {
  const Affine& transform = grid.transform.value();
  const Point corner = transform({0, 1.0 * grid.height});
  const double first = is_y ? corner.y : corner.x;
  const double last = is_y ? transform({0, 0}).y : transform({1.0 * grid.width, 1.0 * grid.height}).x;
  const double length = is_y ? size.y : size.x;
  const double step = round_down(std::abs(last - first) * std::min(1.0, most_between_ticks / length));
  const double count = std::abs(last - first) / step;
  if (!std::isnormal(step) || count > length) return;  // a rotated grid may not change along this edge
  for (int i = 0; i <= count; ++i) {
    const double value = (std::ceil(std::min(first, last) / step) + i) * step;
    const double along = (value - first) / (last - first) * length;
    const std::string label = coordinate_text(value, step, io::full_turn(grid.crs) == 360, is_y);
    const double half = text_width(label, small) / 2;
    if (along < 0 || along > length) continue;
    const Point at = is_y ? Point{0, size.y - along} : Point{along, size.y};
    drawing.shapes.push_back({{at, is_y ? Point{-tick, at.y} : Point{at.x, at.y + tick}}});
    // A label at an end moves inwards, to stay within the drawing.
    const double inwards = std::max(half - along, 0.0) - std::max(along + half - std::max(length, 2 * half), 0.0);
    drawing.texts.push_back(
        {is_y ? Point{-2 * tick, at.y - inwards} : Point{at.x + inwards, at.y + tick + small.size + 1}, label, small,
         middle, is_y});
  }
}

void add_scale_bar(Drawing& drawing, Point corner, double metres_per_pixel, double room, bool varies) {
  constexpr double thickness = 5;
  const double metres = round_down(room * metres_per_pixel);
  const double half = metres / metres_per_pixel / 2;
  drawing.add_box(corner, {half, thickness}, ink);
  drawing.add_box({corner.x + half, corner.y}, {half, thickness}, paper);
  const std::string label = metres >= 1000 ? with_commas(metres / 1000) + " km" : fmt::format("{:g} m", metres);
  drawing.texts.push_back(
      {{corner.x + 2 * half + 6, corner.y + thickness + 1}, label + (varies ? " at the centre" : ""), small});
}

void add_north_arrow(Drawing& drawing, Point centre, Point north) {
  const double length = std::hypot(north.x, north.y);
  const auto at = [&](double forward, double aside) {
    return Point{centre.x + (forward * north.x - aside * north.y) / length,
                 centre.y + (forward * north.y + aside * north.x) / length};
  };
  drawing.shapes.push_back({{at(12, 0), at(-12, -6), at(-7, 0)}, ink});
  drawing.shapes.push_back({{at(12, 0), at(-12, 6), at(-7, 0)}, paper});
  drawing.texts.push_back({{centre.x - 14, centre.y + 4}, "N", {12, true}, end});
}

/// A pixel's sides, in any one unit. Degrees of longitude are as short as on the ground.
Point pixel_shape(const Grid& grid, const std::optional<io::Bearings>& bearings) {
  if (bearings && io::full_turn(grid.crs) > 0) return bearings->pixel_metres;
  const std::array<double, 6> terms = grid.transform.value_or(Affine{}).terms;
  return {std::hypot(terms[1], terms[4]), std::hypot(terms[2], terms[5])};
}

}  // namespace

Drawing draw_frame(Picture picture, const std::string& description, const Grid& grid, Point room) {
  const Grid shown = is_south_up(grid) ? grid.resample(grid.size(), {0, 1.0 * grid.height}, {1, -1}) : grid;
  const std::optional<io::Bearings> bearings = io::bearings_of(shown);
  const Point shape = pixel_shape(shown, bearings);
  const double scale = std::min(room.x / (grid.width * shape.x), room.y / (grid.height * shape.y));
  const Point size{std::max(1.0, grid.width * shape.x * scale), std::max(1.0, grid.height * shape.y * scale)};

  Drawing frame{size, {{{}, size, north_up(std::move(picture), grid), description}}};
  frame.add_box({}, size, std::nullopt);
  if (shown.transform) {
    for (const bool is_y : {false, true}) add_ticks(frame, shown, size, is_y);
    frame.size = {std::max(size.x, least_strip_width), size.y + axis_room};
  }
  if (bearings) {
    const double middle_line = frame.size.y + strip_height / 2 - 4;
    add_scale_bar(frame, {0, middle_line - 2}, bearings->pixel_metres.x / (shape.x * scale), frame.size.x * 0.4,
                  bearings->scale_varies);
    if (const auto north = bearings->north)
      add_north_arrow(frame, {frame.size.x - 14, middle_line}, {north->x * shape.x, north->y * shape.y});
    frame.size.y += strip_height - 6;
  }
  frame.size = {frame.size.x + 1, frame.size.y + 1};  // for the outline
  Drawing drawing;
  drawing.place(std::move(frame), {shown.transform ? axis_room : 1, 1});
  return drawing;
}

}  // namespace geo
