#include "geo/report/preview.hpp"

#include <cairo.h>

#include <cmath>
#include <numbers>

#include "geo/core/error.hpp"
#include "geo/core/handle.hpp"
#include "geo/core/text.hpp"
#include "geo/io/text_file.hpp"

namespace geo {
namespace {

using Surface = Handle<cairo_surface_t*, cairo_surface_destroy>;
using Pen = Handle<cairo_t*, cairo_destroy>;

constexpr int margin = 16;
constexpr int line_height = 22;
constexpr int swatch = 16;
constexpr int smallest_map_side = 600;
constexpr std::size_t most_legend_lines = 60;

/// Cairo only reads the pixels, which must outlive the surface.
Surface view_of(const Picture& picture) {
  auto* bytes = reinterpret_cast<unsigned char*>(const_cast<std::uint32_t*>(picture.pixels.data()));
  return Surface(cairo_image_surface_create_for_data(bytes, CAIRO_FORMAT_ARGB32, picture.width, picture.height,
                                                     picture.width * 4));
}

std::string to_png(const Surface& surface) {
  std::string png;
  const auto append = [](void* text, const unsigned char* bytes, unsigned size) {
    static_cast<std::string*>(text)->append(reinterpret_cast<const char*>(bytes), size);
    return CAIRO_STATUS_SUCCESS;
  };
  const cairo_status_t status = cairo_surface_write_to_png_stream(surface.get(), append, &png);
  if (status != CAIRO_STATUS_SUCCESS) throw OutputError("cannot draw the picture: {}", cairo_status_to_string(status));
  return png;
}

Pen pen_for(const Surface& surface) {
  Pen pen(cairo_create(surface.get()));
  cairo_select_font_face(pen.get(), "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
  cairo_set_font_size(pen.get(), 14);
  cairo_set_line_width(pen.get(), 1);
  return pen;
}

void use_colour(const Pen& pen, Colour colour) {
  cairo_set_source_rgb(pen.get(), (colour >> 16) / 255.0, (colour >> 8 & 255) / 255.0, (colour & 255) / 255.0);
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
      lines.push_back({0xffffff, fmt::format("and {} more", legend.size() - lines.size())});
      break;
    }
    const std::string name = is_utf8(land_class.name) ? land_class.label() : std::to_string(land_class.id);
    const double share = static_cast<double>(census.of(land_class.id).pixels) / total;
    lines.push_back({land_class.shade(), fmt::format("{:.90}  ({:.1f}%)", name, 100 * share)});
  }
  return lines;
}

}  // namespace

std::string to_data_url(const Picture& picture) {
  const std::string png = to_png(view_of(picture));
  return "data:image/png;base64," + io::to_base64(png);
}

std::string cloud_label(double share) { return fmt::format("Cloud or shadow  ({:.1f}% of the scene)", 100 * share); }

std::string draw_preview(const Picture& map, const Legend& legend, const Census& census,
                         std::optional<double> cloud_share) {
  std::vector<LegendLine> lines = legend_lines(legend, census);
  if (cloud_share) lines.push_back({cloud_colour, cloud_label(*cloud_share)});
  const Surface source = view_of(map);
  double text_width = 0;
  for (const Pen ruler = pen_for(source); const LegendLine& line : lines) {
    cairo_text_extents_t extents{};
    cairo_text_extents(ruler.get(), line.text.c_str(), &extents);
    text_width = std::max(text_width, extents.x_advance);
  }
  const int zoom = divide_up(smallest_map_side, std::max(map.width, map.height));
  const int legend_left = map.width * zoom + 2 * margin;
  const Surface page(cairo_image_surface_create(
      CAIRO_FORMAT_RGB24, legend_left + swatch + static_cast<int>(text_width) + 2 * margin,
      std::max(map.height * zoom, static_cast<int>(lines.size()) * line_height) + 2 * margin));
  const Pen pen = pen_for(page);
  use_colour(pen, 0xffffff);
  cairo_paint(pen.get());
  for (int top = margin; const LegendLine& line : lines) {
    cairo_rectangle(pen.get(), legend_left + 0.5, top + 0.5, swatch, swatch);
    use_colour(pen, line.colour);
    cairo_fill_preserve(pen.get());
    use_colour(pen, 0x333333);
    cairo_stroke(pen.get());
    cairo_move_to(pen.get(), legend_left + swatch + 8, top + swatch - 2);
    cairo_show_text(pen.get(), line.text.c_str());
    top += line_height;
  }
  cairo_translate(pen.get(), margin, margin);
  cairo_scale(pen.get(), zoom, zoom);
  cairo_set_source_surface(pen.get(), source.get(), 0, 0);
  cairo_pattern_set_filter(cairo_get_source(pen.get()), CAIRO_FILTER_NEAREST);
  cairo_paint(pen.get());
  return to_png(page);
}

std::string draw_markers(const Picture& picture, const std::vector<Marker>& markers) {
  const int zoom = divide_up(smallest_map_side, std::max(picture.width, picture.height));
  const Surface page(cairo_image_surface_create(CAIRO_FORMAT_RGB24, picture.width * zoom, picture.height * zoom));
  const Surface source = view_of(picture);
  const Pen pen = pen_for(page);
  cairo_scale(pen.get(), zoom, zoom);
  cairo_set_source_surface(pen.get(), source.get(), 0, 0);
  cairo_pattern_set_filter(cairo_get_source(pen.get()), CAIRO_FILTER_NEAREST);
  cairo_paint(pen.get());
  cairo_identity_matrix(pen.get());
  cairo_set_font_size(pen.get(), 11);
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
