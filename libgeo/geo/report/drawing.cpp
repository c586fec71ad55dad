#include "geo/report/drawing.hpp"

#include <fmt/format.h>

#include "geo/core/text.hpp"

namespace geo {

void Drawing::add_box(Point corner, Point sides, std::optional<Colour> fill) {
  const Point far{corner.x + sides.x, corner.y + sides.y};
  shapes.push_back({{corner, {far.x, corner.y}, far, {corner.x, far.y}, corner}, fill});
}

void Drawing::place(Drawing part, Point corner) {
  const auto shift = [&](Point& point) { point = {point.x + corner.x, point.y + corner.y}; };
  for (Image& image : part.images) shift(images.emplace_back(std::move(image)).corner);
  for (Shape& shape : part.shapes) std::ranges::for_each(shapes.emplace_back(std::move(shape)).points, shift);
  for (Text& text : part.texts) shift(texts.emplace_back(std::move(text)).at);
  shift(part.size);
  size = {std::max(size.x, part.size.x), std::max(size.y, part.size.y)};
}

std::string drawable(std::string_view text) { return printable(to_utf8(text, "UTF-8")); }

std::vector<std::string> wrap_text(std::string text, Font font, double width, std::size_t most_lines) {
  constexpr int most_letters = 2000;
  text = fmt::format("{:.{}}", drawable(text), most_letters);
  std::vector<std::string> lines;
  while (text_width(text, font) > width) {
    int letters = 1;
    while (text_width(fmt::format("{:.{}}…", text, letters + 1), font) <= width) ++letters;
    std::string line = fmt::format("{:.{}}", text, letters);
    if (lines.size() + 1 == most_lines) {
      text = line + "…";
      break;
    }
    if (const std::size_t space = text.rfind(' ', line.size()); space != std::string::npos) line.resize(space);
    text = trim(text.substr(line.size()));
    lines.push_back(line);
  }
  lines.push_back(text);
  return lines;
}

}  // namespace geo
