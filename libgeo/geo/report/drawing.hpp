#pragma once

// A figure is laid out once, as a drawing, and then written in any format.

#include <string>
#include <vector>

#include "geo/pipeline/thumbnail.hpp"

namespace geo {

constexpr Colour ink = 0x333333;
constexpr Colour paper = 0xffffff;

struct Font {
  double size = 12;
  bool bold = false;
};

/// Positions are in pixels of a screen, from the top left.
struct Drawing {
  struct Image {
    Point corner;
    Point size;
    Picture picture;
    std::string description;
  };
  /// A line of ink, which is closed if it has a fill.
  struct Shape {
    std::vector<Point> points;
    std::optional<Colour> fill;
  };
  struct Text {
    enum class Anchor { start, middle, end };

    Point at;  ///< on its baseline
    std::string text;
    Font font;
    Anchor anchor = Anchor::start;
    bool runs_up = false;
  };

  Point size;
  std::vector<Image> images;  ///< at the bottom
  std::vector<Shape> shapes;
  std::vector<Text> texts;

  /// Without a fill, it is only the outline.
  void add_box(Point corner, Point sides, std::optional<Colour> fill);
  /// Adds all of `part`, and grows to hold it.
  void place(Drawing part, Point corner);
};

/// `text` as one line of valid UTF-8, as a drawing needs it.
std::string drawable(std::string_view text);
double text_width(const std::string& text, Font font);
/// `text` broken into lines of no more than `width`. The last ends in an ellipsis if they are too few.
std::vector<std::string> wrap_text(std::string text, Font font, double width, std::size_t most_lines);

/// With `scale` pixels for each of the drawing's.
std::string to_png(const Drawing& drawing, double scale = 1);
std::string to_pdf(const Drawing& drawing);
/// Those two have one font. This is a text for which it lacks letters, or else empty.
std::string text_beyond_font(const Drawing& drawing);

std::string to_svg(const Drawing& drawing);
/// An element of a page, as wide as there is room for.
std::string to_html(const Drawing& drawing);

}  // namespace geo
