// Drawings as SVG, in which text stays text.
#include <fmt/format.h>

#include "geo/core/text.hpp"
#include "geo/io/text_file.hpp"
#include "geo/report/cairo.hpp"

namespace geo {
namespace {

std::string data_url(const Picture& picture) { return "data:image/png;base64," + io::to_base64(to_png(picture)); }

std::string shapes_and_texts(const Drawing& drawing) {
  std::string svg =
      fmt::format(R"(<g font-family="DejaVu Sans,Verdana,sans-serif" fill="{}" xml:space="preserve">)", to_hex(ink));
  for (const auto& [points, fill] : drawing.shapes) {
    std::string path;
    for (const Point point : points) path += fmt::format("{:.2f},{:.2f} ", point.x, point.y);
    svg += fmt::format("<path d=\"M{}{}\" fill=\"{}\" stroke=\"{}\"/>\n", path, fill ? "Z" : "",
                       fill ? to_hex(*fill) : "none", to_hex(ink));
  }
  constexpr const char* anchors[] = {"start", "middle", "end"};
  for (const Drawing::Text& text : drawing.texts) {
    svg += fmt::format(
        "<text transform=\"translate({:.2f} {:.2f}){}\" font-size=\"{}\"{} text-anchor=\"{}\">{}</text>\n", text.at.x,
        text.at.y, text.runs_up ? " rotate(-90)" : "", text.font.size, text.font.bold ? " font-weight=\"bold\"" : "",
        anchors[static_cast<int>(text.anchor)], escape_markup(text.text));
  }
  return svg + "</g>";
}

}  // namespace

std::string to_svg(const Drawing& drawing) {
  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{0:.0f}" height="{1:.0f}" )"
      R"(viewBox="0 0 {0:.0f} {1:.0f}"><rect width="100%" height="100%" fill="{2}"/>)",
      drawing.size.x, drawing.size.y, to_hex(paper));
  for (const Drawing::Image& image : drawing.images) {
    svg += fmt::format(
        R"(<image x="{:.2f}" y="{:.2f}" width="{:.2f}" height="{:.2f}" preserveAspectRatio="none" image-rendering="optimizeSpeed" )"
        R"(style="image-rendering:pixelated" xlink:href="{}"/>)",
        image.corner.x, image.corner.y, image.size.x, image.size.y, data_url(image.picture));
  }
  return svg + shapes_and_texts(drawing) + "</svg>\n";
}

std::string to_html(const Drawing& drawing) {
  const Point size = drawing.size;
  std::string html = fmt::format(R"(<div class="drawing" style="max-width:{:.0f}px">)", size.x);
  for (const Drawing::Image& image : drawing.images) {
    html += fmt::format(R"(<img alt="{}" style="left:{:.3f}%;top:{:.3f}%;width:{:.3f}%;height:{:.3f}%" src="{}">)",
                        escape_markup(image.description), 100 * image.corner.x / size.x, 100 * image.corner.y / size.y,
                        100 * image.size.x / size.x, 100 * image.size.y / size.y, data_url(image.picture));
  }
  return html +
         fmt::format(R"(<svg viewBox="0 0 {:.2f} {:.2f}">{}</svg></div>)", size.x, size.y, shapes_and_texts(drawing));
}

}  // namespace geo
