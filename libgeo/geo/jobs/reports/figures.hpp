#pragma once

// Gathering the pictures of a figure or a page.

#include "geo/jobs/maps/class_maps.hpp"
#include "geo/report/map_figure.hpp"

namespace geo::jobs {

/// The scene to show beside a map. Both may be empty.
struct BesideSpec {
  std::vector<std::string> files;
  std::vector<std::string> bands;  ///< one or three; by default those of `true_colour`

  /// A `UsageError` if there is a scene, and no page to show it.
  void check(bool has_page) const;
};

/// The positions of red, green and blue if the bands' names tell them. Else it is the three that there are, or the
/// third, second and first, as most sensors have them; or the first alone.
std::vector<int> true_colour(const std::vector<Band>& bands);

/// `names` are those of the thumbnail's bands.
MapFigure::Panel scene_panel(const SceneThumbnail& scene, const std::vector<std::string>& names);

/// Puts the scene, if there is one, in front of the panels, on the grid of the map at `map_path`.
void add_scene_panel(Job& job, const BesideSpec& beside, const std::string& map_path, int side, MapFigure& figure);

/// Adds the map's panel and its classes, in one pass.
Thumbnail add_map_panel(Job& job, const Labels& map, const MapSpec& spec, int side, MapFigure& figure);

/// A thumbnail of the first of so many quantities, as many as a figure shows.
std::unique_ptr<SceneThumbnail> quantity_thumbnail(const Window& region, int side, std::size_t quantities);

/// A panel for each band of such a thumbnail.
std::vector<MapFigure::Panel> quantity_panels(const SceneThumbnail& thumbnail, const std::vector<std::string>& names);

/// Adds those of the map of quantities at `path`, in one pass.
void add_quantity_panels(Job& job, const RasterSource& map, const std::string& path, int side, MapFigure& figure);

}  // namespace geo::jobs
