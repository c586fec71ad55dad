#include "geo/report/map_figure.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cmath>

#include "geo/core/date.hpp"
#include "geo/core/text.hpp"
#include "geo/io/crs.hpp"
#include "geo/report/area_table.hpp"
#include "geo/report/charts.hpp"
#include "geo/report/preview.hpp"

namespace geo {
namespace {

constexpr double margin = 24;
constexpr double least_text_width = 720;
constexpr Point room_for_one{860, 800};
constexpr Point room_for_each{570, 600};
constexpr double most_key_overhang = 1.2;  // a longer key goes below the map
constexpr Font plain;
constexpr std::size_t most_listed_classes = 120;

Drawing paragraph(const std::string& text, Font font, double width, std::size_t most_lines) {
  Drawing drawing;
  for (std::string& line : wrap_text(text, font, width, most_lines)) {
    const double own_width = text_width(line, font);
    drawing.place({{own_width, 1.3 * font.size}, {}, {}, {{{0, font.size}, std::move(line), font}}},
                  {0, drawing.size.y});
  }
  return drawing;
}

Point room_in(const MapFigure& figure) { return figure.panels.size() == 1 ? room_for_one : room_for_each; }

/// The picture in its frame, with a bar of the ramp below if it has one.
Drawing draw_panel(MapFigure::Panel panel, const MapFigure& figure) {
  Drawing drawing = draw_frame(std::move(panel.picture), panel.caption, figure.grid, room_in(figure));
  if (!panel.ramp) return drawing;
  constexpr int shades = 256;
  constexpr int steps = 4;
  constexpr Point size{320, 12};
  const Ramp& ramp = *panel.ramp;
  Picture shown{shades, 1};
  for (int shade = 0; shade < shades; ++shade) shown.pixels.push_back(opaque(ramp_colour(shade / (shades - 1.0))));
  Drawing bar{{size.x + margin, size.y + 2 * plain.size}, {{{}, size, shown, "Colours of " + panel.caption}}};
  bar.add_box({}, size, std::nullopt);
  const double range = ramp.high - ramp.low;
  for (int step = 0; step <= steps; ++step) {
    double value = ramp.low + range * step / steps;
    if (ramp.is_of_years) value = std::round(value);
    std::string text = ramp.is_of_years ? fmt::format("{}", value) : with_commas(value, decimals_for(range, 3));
    if (step == 0 && ramp.has_lower) text.insert(0, "≤ ");
    if (step == steps && ramp.has_higher) text.insert(0, "≥ ");
    const double along = range > 0 ? size.x * (value - ramp.low) / range : 0;
    bar.texts.push_back({{along, size.y + 1.3 * plain.size}, text, plain, Drawing::Text::Anchor::middle});
  }
  drawing.place(std::move(bar), {drawing.images[0].corner.x + margin, drawing.size.y + margin / 4});
  return drawing;
}

/// The largest, if they are too many.
Legend listed_classes(const MapFigure& figure) {
  std::vector<LandClass> classes(figure.classes.begin(), figure.classes.end());
  std::ranges::stable_sort(classes, std::greater(),
                           [&](const LandClass& land_class) { return figure.census.of(land_class.id).pixels; });
  classes.resize(std::min(classes.size(), most_listed_classes));
  return Legend(classes);
}

std::string others_text(const MapFigure& figure, const Legend& listed) {
  return "and " + counted(figure.classes.size() - listed.size(), "smaller class", "smaller classes");
}

/// For each class its colour, name, area and share. All are as wide.
std::vector<Drawing> key_rows(const MapFigure& figure) {
  constexpr double side = 14;
  constexpr double most_name_width = 280;
  const Legend listed = listed_classes(figure);
  const Census& census = figure.census;
  const int decimals = area_decimals(census.classes());
  const auto area = [&](const Cover& cover) {
    return census.knows_areas() ? with_commas(cover.hectares, decimals) + " ha" : "";
  };
  std::vector<Drawing> rows;
  double right = 0;
  for (const LandClass& land_class : listed) {
    Drawing& row = rows.emplace_back();
    row.add_box({0, 1}, {side, side}, land_class.shade());
    row.place(paragraph(land_class.label(), plain, most_name_width, 3), {side + 8, 0});
    right = std::max(right, row.size.x);
  }
  right += 14 + text_width(area(census.total()), plain);
  const double width = right + text_width("  100.0%", plain);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Cover cover = census.of(listed[i].id);
    constexpr auto end = Drawing::Text::Anchor::end;
    if (census.knows_areas()) rows[i].texts.push_back({{right, plain.size}, area(cover), plain, end});
    rows[i].texts.push_back(
        {{width, plain.size}, fmt::format("{:.1f}%", 100 * cover.share_of(census.total())), plain, end});
    rows[i].size = {width, rows[i].size.y + 5};
  }
  if (listed.size() < figure.classes.size()) rows.push_back(paragraph(others_text(figure, listed), plain, width, 2));
  return rows;
}

/// Down one column after another, of which there are as many as fit `width`.
Drawing in_columns(const std::vector<Drawing>& rows, double width) {
  constexpr double least_height = 60;
  const double pitch = rows[0].size.x + 1.5 * margin;
  double height = 0;
  for (const Drawing& row : rows) height += row.size.y;
  height = std::max(least_height, height / std::max(1.0, std::floor((width + 1.5 * margin) / pitch)));
  Drawing drawing;
  for (Point at; const Drawing& row : rows) {
    if (at.y >= height - 0.5) at = {at.x + pitch, 0};
    drawing.place(row, at);
    at.y += row.size.y;
  }
  return drawing;
}

/// Beside a single map if it fits there, and else below.
void add_class_key(const MapFigure& figure, Drawing& body) {
  const bool is_alone = figure.panels.size() == 1;
  const std::vector<Drawing> rows = key_rows(figure);
  if (Drawing column = in_columns(rows, 0); is_alone && column.size.y <= most_key_overhang * body.size.y) {
    body.place(std::move(column), {body.size.x + margin, 0});
  } else {
    const double left = body.images[0].corner.x;
    body.place(in_columns(rows, std::max(body.size.x - left, room_for_one.x + 3 * margin)),
               {left, body.size.y + margin / 2});
  }
}

std::string small_print(const MapFigure& figure) {
  using namespace std::chrono;
  const bool has_gaps = figure.classes.empty() ? std::ranges::count(figure.panels.back().picture.pixels, 0) > 0
                                               : figure.census.pixels() < figure.grid.window().pixels();
  return fmt::format("{}{}{}. Drawn on {}.", has_gaps ? "Blank areas have no data. " : "",
                     figure.scene_date.empty() ? "" : "Imagery of " + figure.scene_date + ". ",
                     figure.grid.crs.empty() ? "No coordinate system" : io::crs_name(figure.grid.crs),
                     date_text(floor<days>(system_clock::now())));
}

}  // namespace

Drawing draw_warnings(const std::vector<std::string>& warnings, double width) {
  constexpr std::size_t most_lines = 6;
  Drawing drawing;
  for (const std::string& warning : warnings)
    drawing.place(paragraph("Warning: " + warning + '.', {11}, width, most_lines), {0, drawing.size.y + 4});
  return drawing;
}

Drawing draw_figure(const MapFigure& figure, const std::string& title) {
  const bool is_alone = figure.panels.size() == 1 && !figure.classes.empty();  // and so needs no caption
  Drawing body;
  for (const MapFigure::Panel& panel : figure.panels) {
    Drawing frame = draw_panel(panel, figure);
    const double left = body.size.x > 0 ? body.size.x + margin : 0;
    if (const Point corner = frame.images[0].corner; !is_alone)
      body.place(paragraph(panel.caption, plain, std::max(frame.size.x - corner.x, 200.0), 1), {left + corner.x, 0});
    body.place(std::move(frame), {left, is_alone ? 0 : 1.7 * plain.size});
  }
  if (!figure.classes.empty()) add_class_key(figure, body);

  const double width = std::max(body.size.x, least_text_width);
  Drawing sheet;
  sheet.place(paragraph(title, {22, true}, width, 4), {margin, margin});
  sheet.place(std::move(body), {margin, sheet.size.y + margin / 2});
  sheet.place(paragraph(small_print(figure), {11}, width, 3), {margin, sheet.size.y + margin / 2});
  sheet.place(draw_warnings(figure.warnings, width), {margin, sheet.size.y});
  sheet.size = {std::ceil(sheet.size.x + margin), std::ceil(sheet.size.y + margin)};
  return sheet;
}

std::string figure_html(const MapFigure& figure, const std::string& heading) {
  if (figure.panels.empty()) return "";
  std::string html = "<h2>" + heading + R"(</h2><div class="maps">)";
  for (const MapFigure::Panel& panel : figure.panels) {
    html += "<figure><figcaption>" + escape_markup(panel.caption);
    for (const auto& [colour, text] : panel.key) html += " &ensp;" + swatch(colour, text);
    html += "</figcaption>" + to_html(draw_panel(panel, figure)) + "</figure>";
  }
  html += R"(</div><ul class="legend">)";
  const Legend listed = listed_classes(figure);
  for (const LandClass& land_class : listed) html += "<li>" + swatch(land_class.shade(), land_class.label()) + "</li>";
  if (listed.size() < figure.classes.size()) html += "<li>" + others_text(figure, listed) + "</li>";
  if (figure.cloud_share) html += "<li>" + swatch(cloud_colour, cloud_label(*figure.cloud_share)) + "</li>";
  return html + R"(</ul><p class="source">)" + escape_markup(small_print(figure)) + "</p>";
}

}  // namespace geo
