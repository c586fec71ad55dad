#include "geo/jobs/draw.hpp"
#include "command.hpp"
#include "geo/commands/summary/summary.hpp"
#include "geo/report/area_table.hpp"
#include "options/inputs.hpp"
#include "options/reports.hpp"

namespace landsift::commands::draw {
namespace {

const Option output = opt::output(Kind::file_output, "The figure, as .png, .pdf or .svg");
const Option title = opt::title.with_help("The figure's title; by default the map's name");

Summary run_draw(geo::Engine& engine, const Arguments& args) {
  const std::string path = args.text(output);
  const auto [classes, census, seconds] =
      jobs::draw(engine, {job_options(args), map_spec(args), beside_spec(args), path});
  return {{{"output", path},
           {"classes", geo::covers_json(census.classes(), classes, census.knows_areas())},
           {"seconds", {{"total", seconds}}}},
          fmt::format("Wrote {}: {} in {:.2f} s\n", path, geo::counted(classes.size(), "class", "classes"), seconds)};
}

}  // namespace

Command command() {
  return {"draw", "Draw a map as a figure, with its legend, areas, scale and coordinates",
          "landsift draw map.tif --title 'Land cover, 2024' --beside scene.tif -o figure.pdf",
          Options{&opt::map, &output, &title} + opt::scene_beside + opt::map_reading, run_draw};
}

}  // namespace landsift::commands::draw
