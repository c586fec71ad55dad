#include "geo/report/preview.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "geo/report/cairo.hpp"
#include "geo/report/map_figure.hpp"

namespace geo {
namespace {

constexpr int border = 16;
constexpr int line_height = 22;
constexpr int swatch_side = 16;
constexpr int smallest_map_side = 600;
constexpr std::size_t most_legend_lines = 60;
constexpr Font legend_font{14};

/// By a whole factor.
Drawing::Image enlarged(Picture picture, Point corner) {
  const double zoom = divide_up(smallest_map_side, std::max(picture.width, picture.height));
  return {corner, {picture.width * zoom, picture.height * zoom}, std::move(picture)};
}

struct LegendLine {
  Colour colour;
  std::string text;
};

std::vector<LegendLine> legend_lines(const Legend& legend, const Census& census) {
  std::vector<LegendLine> lines;
  const auto total = static_cast<double>(std::max<std::uint64_t>(census.pixels(), 1));
  for (const LandClass& land_class : legend) {
    if (lines.size() == most_legend_lines) {
      lines.push_back({paper, fmt::format("and {} more", legend.size() - lines.size())});
      break;
    }
    const double share = static_cast<double>(census.of(land_class.id).pixels) / total;
    lines.push_back({land_class.shade(), fmt::format("{:.90}  ({:.1f}%)", drawable(land_class.label()), 100 * share)});
  }
  return lines;
}

}  // namespace

std::string cloud_label(double share) { return fmt::format("Cloud or shadow  ({:.1f}% of the scene)", 100 * share); }

std::string draw_preview(const Picture& map, const Legend& legend, const Census& census,
                         std::optional<double> cloud_share, const std::vector<std::string>& warnings) {
  std::vector<LegendLine> lines = legend_lines(legend, census);
  if (cloud_share) lines.push_back({cloud_colour, cloud_label(*cloud_share)});
  Drawing drawing{.images = {enlarged(map, {border, border})}};
  const Point size = drawing.images[0].size;
  const double left = size.x + 2 * border;
  double widest = 0;
  for (double top = border; const LegendLine& line : lines) {
    drawing.add_box({left + 0.5, top + 0.5}, {swatch_side, swatch_side}, line.colour);
    drawing.texts.push_back({{left + swatch_side + 8, top + swatch_side - 2}, line.text, legend_font});
    widest = std::max(widest, text_width(line.text, legend_font));
    top += line_height;
  }
  drawing.size = {left + swatch_side + widest + 2 * border,
                  std::max(size.y, static_cast<double>(lines.size()) * line_height) + 2 * border};
  drawing.place(draw_warnings(warnings, drawing.size.x - 2 * border), {border, drawing.size.y - border});
  if (!warnings.empty()) drawing.size.y += border;
  return to_png(drawing);
}

std::string draw_markers(const Picture& picture, const std::vector<Marker>& markers) {
  const Drawing::Image image = enlarged(picture, {});
  const double zoom = image.size.x / picture.width;
  const Surface page(
      cairo_image_surface_create(CAIRO_FORMAT_RGB24, static_cast<int>(image.size.x), static_cast<int>(image.size.y)));
  const Pen pen(cairo_create(page.get()));
  paint(pen, image);
  use_font(pen, {11});
  cairo_set_line_join(pen.get(), CAIRO_LINE_JOIN_ROUND);
  for (int number = 0; const Marker& marker : markers) {
    const Point centre{marker.centre.x * zoom, marker.centre.y * zoom};
    const double radius = std::max(4.0, marker.radius * zoom);
    const double top = -(marker.degrees + 90) * std::numbers::pi / 180;
    cairo_move_to(pen.get(), centre.x + (radius + 8) * std::cos(top), centre.y + (radius + 8) * std::sin(top));
    cairo_arc(pen.get(), centre.x, centre.y, radius, top, top + 2 * std::numbers::pi);
    cairo_move_to(pen.get(), centre.x + 0.7 * radius, centre.y + radius + 4);
    cairo_text_path(pen.get(), std::to_string(++number).c_str());
    for (const auto& [colour, width] : {std::pair<Colour, double>(0x000000, 3), {0xffe000, 0.8}}) {
      use_colour(pen, colour);
      cairo_set_line_width(pen.get(), width);
      cairo_stroke_preserve(pen.get());
    }
    cairo_new_path(pen.get());
  }
  return to_png(page);
}

}  // namespace geo
