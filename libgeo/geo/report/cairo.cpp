// Drawings as PNG and PDF.
#include "geo/report/cairo.hpp"

#include <cairo-pdf.h>

#include <cmath>
#include <numbers>

#include "geo/core/error.hpp"
#include "geo/io/output/png.hpp"

namespace geo {
namespace {

constexpr double points_per_pixel = 0.75;

/// Cairo only reads the pixels, which must outlive the surface.
Surface view_of(const Picture& picture) {
  auto* bytes = reinterpret_cast<unsigned char*>(const_cast<std::uint32_t*>(picture.pixels.data()));
  return Surface(cairo_image_surface_create_for_data(bytes, CAIRO_FORMAT_ARGB32, picture.width, picture.height,
                                                     picture.width * 4));
}

cairo_status_t append(void* text, const unsigned char* bytes, unsigned size) {
  static_cast<std::string*>(text)->append(reinterpret_cast<const char*>(bytes), size);
  return CAIRO_STATUS_SUCCESS;
}

void check(cairo_status_t status) {
  if (status != CAIRO_STATUS_SUCCESS) throw OutputError("cannot draw the picture: {}", cairo_status_to_string(status));
}

/// For measuring text.
Pen ruler(Font font) {
  Pen pen(cairo_create(Surface(cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1, 1)).get()));
  use_font(pen, font);
  return pen;
}

void paint_on(const Pen& pen, const Drawing::Shape& shape) {
  for (const Point point : shape.points) cairo_line_to(pen.get(), point.x, point.y);
  if (shape.fill) {
    cairo_close_path(pen.get());
    use_colour(pen, *shape.fill);
    cairo_fill_preserve(pen.get());
  }
  use_colour(pen, ink);
  cairo_stroke(pen.get());
}

void paint_on(const Pen& pen, const Drawing::Text& text) {
  cairo_save(pen.get());
  cairo_translate(pen.get(), text.at.x, text.at.y);
  if (text.runs_up) cairo_rotate(pen.get(), -std::numbers::pi / 2);
  cairo_move_to(pen.get(), -text_width(text.text, text.font) * static_cast<int>(text.anchor) / 2, 0);
  use_font(pen, text.font);
  use_colour(pen, ink);
  cairo_show_text(pen.get(), text.text.c_str());
  cairo_restore(pen.get());
}

void paint_on(const Surface& page, const Drawing& drawing, double scale) {
  const Pen pen(cairo_create(page.get()));
  use_colour(pen, paper);
  cairo_paint(pen.get());
  cairo_scale(pen.get(), scale, scale);
  cairo_set_line_width(pen.get(), 1);
  for (const Drawing::Image& image : drawing.images) paint(pen, image);
  for (const Drawing::Shape& shape : drawing.shapes) paint_on(pen, shape);
  for (const Drawing::Text& text : drawing.texts) paint_on(pen, text);
  check(cairo_status(pen.get()));
}

}  // namespace

void use_colour(const Pen& pen, Colour colour) {
  cairo_set_source_rgb(pen.get(), (colour >> 16) / 255.0, (colour >> 8 & 255) / 255.0, (colour & 255) / 255.0);
}

void use_font(const Pen& pen, Font font) {
  cairo_select_font_face(pen.get(), "sans-serif", CAIRO_FONT_SLANT_NORMAL,
                         font.bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
  cairo_set_font_size(pen.get(), font.size);
  // So that a text is as wide at any scale.
  const Handle<cairo_font_options_t*, cairo_font_options_destroy> options(cairo_font_options_create());
  cairo_font_options_set_hint_metrics(options.get(), CAIRO_HINT_METRICS_OFF);
  cairo_font_options_set_antialias(options.get(), CAIRO_ANTIALIAS_GRAY);
  cairo_set_font_options(pen.get(), options.get());
}

void paint(const Pen& pen, const Drawing::Image& image) {
  cairo_save(pen.get());
  cairo_translate(pen.get(), image.corner.x, image.corner.y);
  cairo_scale(pen.get(), image.size.x / image.picture.width, image.size.y / image.picture.height);
  cairo_set_source_surface(pen.get(), view_of(image.picture).get(), 0, 0);
  cairo_pattern_set_filter(cairo_get_source(pen.get()), CAIRO_FILTER_NEAREST);
  cairo_paint(pen.get());
  cairo_restore(pen.get());
}

double text_width(const std::string& text, Font font) {
  cairo_text_extents_t extents{};
  cairo_text_extents(ruler(font).get(), text.c_str(), &extents);
  return extents.x_advance;
}

std::string text_beyond_font(const Drawing& drawing) {
  for (const Drawing::Text& text : drawing.texts) {
    cairo_glyph_t* glyphs = nullptr;
    int count = 0;
    cairo_scaled_font_text_to_glyphs(cairo_get_scaled_font(ruler(text.font).get()), 0, 0, text.text.c_str(), -1,
                                     &glyphs, &count, nullptr, nullptr, nullptr);
    const Handle<cairo_glyph_t*, cairo_glyph_free> owner(glyphs);
    if (std::ranges::count(glyphs, glyphs + count, 0, &cairo_glyph_t::index) > 0) return text.text;
  }
  return "";
}

std::string to_png(const Surface& surface) {
  std::string png;
  check(cairo_surface_write_to_png_stream(surface.get(), append, &png));
  return png;
}

std::string to_png(const Picture& picture) { return to_png(view_of(picture)); }

std::string to_png(const Drawing& drawing, double scale) {
  const Surface page(cairo_image_surface_create(CAIRO_FORMAT_RGB24, static_cast<int>(drawing.size.x * scale),
                                                static_cast<int>(drawing.size.y * scale)));
  paint_on(page, drawing, scale);
  cairo_surface_flush(page.get());
  check(cairo_surface_status(page.get()));
  const Size size{cairo_image_surface_get_width(page.get()), cairo_image_surface_get_height(page.get())};
  return io::encode_png(reinterpret_cast<const std::uint32_t*>(cairo_image_surface_get_data(page.get())), size);
}

std::string to_pdf(const Drawing& drawing) {
  std::string pdf;
  const Surface page(cairo_pdf_surface_create_for_stream(append, &pdf, drawing.size.x * points_per_pixel,
                                                         drawing.size.y * points_per_pixel));
  paint_on(page, drawing, points_per_pixel);
  cairo_surface_finish(page.get());
  check(cairo_surface_status(page.get()));
  return pdf;
}

}  // namespace geo
