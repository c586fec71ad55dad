#include "geo/commands/summary/summary.hpp"

#include "geo/core/text.hpp"

namespace geo::commands {

void Summary::end_with(const std::string& output, const std::string& contents) {
  ending = output.empty() ? "Done" : "Wrote " + output;
  if (!contents.empty()) ending += ": " + contents;
}

void Summary::add_stages(const char* work, const StageSeconds& stages) {
  json["seconds"].update({{"read", stages.read}, {work, stages.compute}, {"write", stages.write}});
}

Json path_or_null(const std::string& path) { return path.empty() ? Json() : Json(path); }

Summary summarise_raster(const std::string& output, const RasterResult& result, const std::string& contents) {
  Summary summary{
      {{"output", output}, {"device", result.device}, {"width", result.size.width}, {"height", result.size.height}}};
  summary.add_stages("compute", result.stages);
  summary.end_with(output, contents);
  summary.device = result.device;
  return summary;
}

std::string describe_image(const RasterResult& result) {
  return fmt::format("{} × {} pixels, {} of {}", result.size.width, result.size.height,
                     counted(result.bands.size(), "band"), name_of(result.bands[0].type));
}

}  // namespace geo::commands
