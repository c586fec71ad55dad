#include "geo/commands/summary/summary.hpp"

#include "geo/core/text.hpp"

namespace geo::commands {

void conclude(Summary& summary, const char* work, const Ending& ending) {
  const StageSeconds& stages = ending.stages;
  summary.json["seconds"].update(
      {{"read", stages.read}, {work, stages.compute}, {"write", stages.write}, {"total", ending.seconds}});
  summary.text +=
      fmt::format("Wrote {}: {} in {:.2f} s ({})\n", ending.output, ending.contents, ending.seconds, ending.device);
}

Json path_or_null(const std::string& path) { return path.empty() ? Json() : Json(path); }

Summary summarise_raster(const std::string& output, const RasterResult& result, const std::string& contents) {
  Summary summary{
      {{"output", output}, {"device", result.device}, {"width", result.size.width}, {"height", result.size.height}}};
  conclude(summary, "compute", {output, contents, result.device, result.stages, result.seconds});
  return summary;
}

std::string describe_image(const RasterResult& result) {
  return fmt::format("{} × {} pixels, {} of {}", result.size.width, result.size.height,
                     counted(result.bands.size(), "band"), name_of(result.bands[0].type));
}

}  // namespace geo::commands
