#include "geo/jobs/reports/figures.hpp"

#include "geo/catalogue/band_names.hpp"
#include "geo/io/crs.hpp"
#include "geo/io/output/class_map.hpp"
#include "geo/jobs/scenes/open_scene.hpp"

namespace geo::jobs {
namespace {

constexpr std::size_t one_outlier_in = 50;
constexpr std::size_t most_quantity_panels = 6;

/// Of several periods it is the middle one.
std::optional<int> band_of(const std::vector<Band>& bands, const std::string& colour) {
  std::vector<int> found = bands_measuring(bands, colour);
  for (int band = 0; band < std::ssize(bands); ++band) {
    const Band& own = bands[band];
    if ((own.period.empty() ? own.name : own.course) == colour + " median") found.push_back(band);
  }
  return found.empty() ? std::nullopt : std::optional(found[found.size() / 2]);
}

Budget beside_pictures(const Job& job, const MapFigure& figure, const Grid& grid, int side) {
  std::size_t bytes = picture_bytes(grid.window(), side);
  for (const MapFigure::Panel& panel : figure.panels) bytes += panel.picture.pixels.size() * sizeof(Colour);
  return job.budget().holding(bytes);
}

}  // namespace

void BesideSpec::check(bool has_page) const {
  if (!files.empty() && !has_page)
    throw UsageError("{} needs a {} that ends in .html", option("beside"), option("report"));
}

std::vector<int> true_colour(const std::vector<Band>& bands) {
  const auto red = band_of(bands, "red");
  const auto green = band_of(bands, "green");
  const auto blue = band_of(bands, "blue");
  if (red && green && blue) return {*red, *green, *blue};
  return bands.size() > 3 ? std::vector{2, 1, 0} : all_positions(bands.size() == 3 ? 3 : 1);
}

MapFigure::Panel scene_panel(const SceneThumbnail& scene, const std::vector<std::string>& names) {
  return {"Scene: " + join(names), scene.paint(one_outlier_in)};
}

void add_scene_panel(Job& job, const BesideSpec& beside, const std::string& map_path, int side, MapFigure& figure) {
  if (beside.files.empty()) return;
  const io::BandStack stack = open_stack(job, beside.files);
  const std::vector<int> positions = stack.choose(beside.bands);
  if (!beside.bands.empty() && positions.size() != 1 && positions.size() != 3)
    throw UsageError("{} takes three bands to show as red, green and blue, or one", option("bands"));
  std::vector<Band> bands;
  bands.reserve(positions.size());
  for (const int position : positions) bands.push_back(stack.bands()[position]);
  const std::vector<std::string> labels = feature_labels(bands, positions);

  SceneSpec spec{.files = beside.files, .recipe = {.grid = map_path}, .is_only_looked_at = true};
  std::vector<std::string> names;
  for (const int chosen : beside.bands.empty() ? true_colour(bands) : all_positions(bands.size())) {
    spec.bands.push_back(std::to_string(positions[chosen] + 1));
    names.push_back(labels[chosen]);
  }
  const OpenScene scene = open_scene(job, spec);
  const Grid& grid = scene.info().grid;
  SceneThumbnail thumbnail(grid.window(), side, all_positions(names.size()));
  thumbnail.read(*scene.raster, beside_pictures(job, figure, grid, side));
  figure.panels.insert(figure.panels.begin(), scene_panel(thumbnail, names));
  if (scene.date) figure.panels[0].caption += "; " + date_text(*scene.date);
}

Thumbnail add_map_panel(Job& job, const Labels& map, const MapSpec& spec, int side, MapFigure& figure) {
  figure.grid = map.info().grid;
  figure.scene_date = io::read_scene_date(spec.path);
  figure.census = Census(io::pixel_areas(figure.grid));
  Thumbnail thumbnail(figure.grid.window(), side);
  const auto add = [&](const Window& window) {
    const Tile tile = map.read(window);
    figure.census.add(tile);
    thumbnail.add(tile);
    check_class_count(figure.census.classes().size(), map);
  };
  scan(scan_of(map), beside_pictures(job, figure, figure.grid, side), add, job.engine().begin_task("drawing").progress);
  check_census(job, figure.census, map, spec.legend);
  figure.classes = classes_in(figure.census, map);
  figure.panels.push_back({"Map", thumbnail.paint(figure.classes)});
  return thumbnail;
}

std::unique_ptr<SceneThumbnail> quantity_thumbnail(const Window& region, int side, std::size_t quantities) {
  return std::make_unique<SceneThumbnail>(region, side, all_positions(std::min(quantities, most_quantity_panels)));
}

std::vector<MapFigure::Panel> quantity_panels(const SceneThumbnail& thumbnail, const std::vector<std::string>& names) {
  std::vector<MapFigure::Panel> panels;
  for (std::size_t band = 0; band < std::min(names.size(), most_quantity_panels); ++band) {
    auto [picture, ramp] = thumbnail.paint_ramp(band, one_outlier_in);
    panels.push_back({names[band], std::move(picture), {}, ramp});
  }
  return panels;
}

void add_quantity_panels(Job& job, const RasterSource& map, const std::string& path, int side, MapFigure& figure) {
  const RasterInfo& info = map.info();
  figure.grid = info.grid;
  figure.scene_date = io::read_scene_date(path);
  const auto thumbnail = quantity_thumbnail(info.grid.window(), side, info.bands.size());
  thumbnail->read(map, beside_pictures(job, figure, info.grid, side));
  map.report(job.warnings());
  std::ranges::move(quantity_panels(*thumbnail, names_of(info.bands)), std::back_inserter(figure.panels));
}

}  // namespace geo::jobs
