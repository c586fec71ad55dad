#include "map_outputs.hpp"

#include <algorithm>

#include "geo/core/text.hpp"
#include "geo/io/text_file.hpp"
#include "geo/report/preview.hpp"

namespace landsift {
namespace {

constexpr int preview_side = 1200;

}  // namespace

MapOutputs::MapOutputs(Context& context, const std::string& map_path)
    : format_(context.raster_format(true)), map_path_(context.stage(map_path, geo::io::Outputs::Kind::class_map)) {
  const Arguments& args = context.args();
  for (const Option* option : {&opt::confidence, &opt::distance, &opt::probabilities}) {
    if (args.given(*option))
      extras_.push_back({option, context.stage(args.text(*option), geo::io::Outputs::Kind::raster)});
  }
  preview_path_ = context.stage_picture(opt::preview);
}

void MapOutputs::open(const geo::Classification& job, const geo::Grid& grid, const geo::Window& region,
                      const Settings& settings, bool keep_thumbnail) {
  const std::vector<geo::Band> bands = job.output_bands();
  const geo::io::Metadata metadata = to_metadata(settings);
  legend_ = job.map_legend();
  map_ = std::make_unique<geo::io::ClassMapWriter>(map_path_,
                                                   geo::io::RasterLayout{grid, region, {bands[0]}, metadata, legend_},
                                                   format_, job.model->training_points);
  for (auto next = bands.begin() + 1; Extra & extra : extras_) {
    const auto end = extra.option == &opt::probabilities ? bands.end() : next + 1;
    extra.first_band = next - bands.begin();
    extra.writer = std::make_unique<geo::io::RasterWriter>(
        extra.path, geo::io::RasterLayout{grid, region, {next, end}, metadata}, format_);
    next = end;
  }
  if (keep_thumbnail || !preview_path_.empty()) thumbnail_ = std::make_unique<geo::Thumbnail>(region, preview_side);
}

void MapOutputs::write(const geo::Tile& tile) {
  map_->write(tile);
  for (const Extra& extra : extras_) extra.writer->write(tile, extra.first_band);
  if (thumbnail_) thumbnail_->add(tile);
}

void MapOutputs::finish() {
  map_->finish();
  for (const Extra& extra : extras_) extra.writer->finish();
  if (!preview_path_.empty()) geo::io::write_bytes(preview_path_, geo::draw_preview(picture(), legend_, census()));
}

}  // namespace landsift
