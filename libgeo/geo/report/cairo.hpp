#pragma once

#include <cairo.h>

#include "geo/core/handle.hpp"
#include "geo/report/drawing.hpp"

namespace geo {

using Surface = Handle<cairo_surface_t*, cairo_surface_destroy>;
using Pen = Handle<cairo_t*, cairo_destroy>;

void use_colour(const Pen& pen, Colour colour);
void use_font(const Pen& pen, Font font);
void paint(const Pen& pen, const Drawing::Image& image);

std::string to_png(const Surface& surface);
std::string to_png(const Picture& picture);

}  // namespace geo
