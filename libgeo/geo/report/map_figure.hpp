#pragma once

#include "geo/maps/census.hpp"
#include "geo/report/drawing.hpp"

namespace geo {

/// A map as people are shown it, with the pictures that stand beside it.
struct MapFigure {
  struct Swatch {
    Colour colour;
    std::string text;
  };
  struct Panel {
    std::string caption;
    Picture picture;           ///< of all of the grid
    std::vector<Swatch> key;   ///< of colours that are no classes; only a page shows it
    std::optional<Ramp> ramp;  ///< if the picture is of a quantity
  };

  Grid grid;
  std::string scene_date;  ///< or dates; may be empty
  Legend classes;          ///< empty if the map is of quantities
  Census census = Census();
  std::optional<double> cloud_share;  ///< if the map's picture shows clouds
  std::vector<Panel> panels;
  std::vector<std::string> warnings;  ///< for a sheet; a page lists its own
};

/// One or two panels on a sheet, with a title and the classes' areas.
Drawing draw_figure(const MapFigure& figure, const std::string& title);

/// The lines that stand below a picture of a map; nothing if there are no warnings.
Drawing draw_warnings(const std::vector<std::string>& warnings, double width);

/// The panels and the legend, as part of a page; nothing if there are no panels.
std::string figure_html(const MapFigure& figure, const std::string& heading = "Map");

/// A picture of all of `grid`, within `room` and north up, with its coordinates, a scale bar and a north arrow, as far
/// as the grid tells them.
Drawing draw_frame(Picture picture, const std::string& description, const Grid& grid, Point room);

}  // namespace geo
