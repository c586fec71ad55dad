#include "geo/jobs/mapping/map_outputs.hpp"

#include "geo/catalogue/band_names.hpp"
#include "geo/io/text_file.hpp"
#include "geo/jobs/reports/figures.hpp"
#include "geo/report/preview.hpp"

namespace geo::jobs {
namespace {

constexpr int preview_side = 1200;

}  // namespace

MapOutputs::MapOutputs(Job& job, const MapFiles& files, bool has_quantities) {
  using enum io::Outputs::Kind;
  files.format.check(!has_quantities, files.map);
  staged_ = {job.stage(files.map, has_quantities ? raster : class_map),
             job.stage(files.confidence, raster),
             job.stage(files.distance, raster),
             job.stage(files.probabilities, raster),
             job.stage(files.deviations, raster),
             job.stage_preview(files.preview),
             files.format};
}

std::size_t MapOutputs::held_bytes(const std::vector<Band>& bands, const Window& region) const {
  return staged_.format.scratch_bytes(pixel_bytes(bands)) + (has_picture() ? picture_bytes(region, preview_side) : 0) +
         (keep_figure_ ? picture_bytes(region, page_picture_side) : 0);
}

void MapOutputs::open(const Classification& classification, const Grid& grid, const Window& region,
                      const Settings& settings) {
  const std::vector<Band> bands = classification.output_bands();
  const io::Metadata metadata = to_metadata(settings);
  legend_ = classification.map_legend();
  grid_ = grid.crop(region);
  if (metadata.contains(io::scene_date_key)) scene_date_ = metadata.at(io::scene_date_key);
  auto next = bands.begin();
  const auto open_next = [&](const std::string& path, std::size_t count, const io::Metadata& items) {
    if (path.empty()) return;
    const auto end = next + static_cast<std::ptrdiff_t>(count);
    others_.emplace_back(io::RasterWriter(path, {grid, region, {next, end}, items}, staged_.format),
                         next - bands.begin());
    next = end;
  };
  const Model& model = *classification.model;
  if (!model.quantities.empty()) {
    io::Metadata of_estimates = metadata;
    io::set_training_marks(of_estimates, model.training_marks);
    open_next(staged_.map, model.quantities.size(), of_estimates);
    quantities_ = model.quantities;
    if (keep_figure_) quantity_thumbnail_ = quantity_thumbnail(region, page_picture_side, quantities_.size());
    // Their bands have the same names, so this tells the windows of the two files apart.
    io::Metadata of_deviations = metadata;
    of_deviations["LANDSIFT_LAYER"] = "deviation";
    return open_next(staged_.deviations, model.quantities.size(), of_deviations);
  }
  const io::RasterLayout layout{grid, region, {*next++}, metadata, legend_};
  map_ = std::make_unique<io::ClassMapWriter>(staged_.map, layout, staged_.format, model.training_marks);
  open_next(staged_.confidence, 1, metadata);
  open_next(staged_.distance, 1, metadata);
  open_next(staged_.probabilities, model.legend.size(), metadata);

  if (has_picture()) thumbnail_ = std::make_unique<Thumbnail>(region, preview_side);
  if (!keep_figure_) return;
  const std::vector<Band>& of_scene = classification.scene_bands;
  const std::vector<int> shown = true_colour(of_scene);
  const std::vector<std::string> names = feature_labels(of_scene, all_positions(of_scene.size()));
  for (const int band : shown) shown_bands_.push_back(names[band]);
  scene_thumbnail_ = std::make_unique<SceneThumbnail>(region, page_picture_side, shown);
}

void MapOutputs::write(const Tile& tile) {
  if (map_) {
    map_->write(tile);
  } else {
    estimated_pixels_ += std::ranges::count(tile.valid, 1);
  }
  clouds_.add(tile);
  for (auto& [writer, first_band] : others_) writer.write(tile, first_band);
  if (thumbnail_) thumbnail_->add(tile);
  if (quantity_thumbnail_) quantity_thumbnail_->add(tile);
}

void MapOutputs::finish(const std::vector<std::string>& warnings) {
  if (map_) map_->finish(warnings);
  for (auto& [writer, first_band] : others_) writer.finish(warnings);
  if (!staged_.preview.empty())
    io::write_bytes(staged_.preview, draw_preview(north_up(thumbnail_->paint(legend_), grid_), legend_, census(),
                                                  clouds_.share(), warnings));
}

MapFigure MapOutputs::figure() const {
  if (quantity_thumbnail_)
    return {.grid = grid_,
            .scene_date = scene_date_,
            .cloud_share = clouds_.share(),
            .panels = quantity_panels(*quantity_thumbnail_, quantities_)};
  return {grid_,           scene_date_,
          legend_,         census(),
          clouds_.share(), {scene_panel(*scene_thumbnail_, shown_bands_), {"Map", thumbnail_->paint(legend_)}}};
}

}  // namespace geo::jobs
