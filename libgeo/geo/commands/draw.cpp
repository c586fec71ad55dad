#include "geo/commands/parts.hpp"
#include "geo/io/text_file.hpp"
#include "geo/jobs/maps/quantity_maps.hpp"
#include "geo/report/area_table.hpp"

namespace geo::commands {
namespace {

struct DrawCommand final : Command {
  MapSpec map;
  std::string output;
  BesideSpec beside;
  std::string quantity;

  DrawCommand()
      : Command({"draw", "Maps", "Draw a figure",
                 "Draw a map as a figure, with its legend, areas, scale and coordinates",
                 "landsift draw map.tif --title 'Land cover, 2024' --beside scene.tif -o figure.pdf"}) {
    add_map(options, map.path);
    add_output(output, Kind::file_output, "The figure, as .png, .pdf or .svg");
    options.add("title", options.job.title, "The figure's title; by default the map's name").value("TEXT");
    add_beside(options, beside);
    add_map_reading(options, map);
    add_quantities(options, map.has_quantities);
    options.add("field", quantity, "Of several quantities, the one to draw, by name or number; by default the first")
        .is(Kind::band);
  }

  Summary run(Job& job) const override;
};

/// More values than this, without names or colours, are drawn as a quantity such as per cent tree cover.
constexpr std::size_t most_unnamed_classes = 64;
constexpr double png_scale = 2;
/// As many pixels as a PNG has for its widest panel.
constexpr int side_alone = 1720;
constexpr int side_of_two = 1200;

Summary DrawCommand::run(Job& job) const {
  const std::string ending = ending_of(output);
  if (ending != ".png" && ending != ".pdf" && ending != ".svg")
    throw UsageError("a figure ends in .png, .pdf or .svg, and {} does not", output);
  const std::string staged = job.stage(output);
  const int side = beside.files.empty() ? side_alone : side_of_two;
  MapFigure figure;
  Summary summary{{{"output", output}}};
  if (holds_quantities(map, most_unnamed_classes)) {
    add_quantity_panels(job, *open_quantities(job, map, {quantity.empty() ? "1" : quantity}), map.path, side, figure);
    const MapFigure::Panel& panel = figure.panels[0];
    if (!panel.ramp) throw InputError("{} is nodata throughout", map.path);
    summary.json["quantity"] = {{"name", panel.caption}, {"low", panel.ramp->low}, {"high", panel.ramp->high}};
    summary.end_with(output, panel.caption);
  } else {
    if (!quantity.empty())
      throw UsageError("{} is for a map of quantities, and {} has classes", option("field"), map.path);
    add_map_panel(job, *map.open(job), map, side, figure);
    summary.json["classes"] = covers_json(figure.census.classes(), figure.classes, figure.census.knows_areas());
    summary.end_with(output, counted(figure.classes.size(), "class", "classes"));
  }
  add_scene_panel(job, beside, map.path, side, figure);

  const std::string name = std::filesystem::path(without_secrets(map.path)).stem().string();
  figure.warnings = job.warnings_to_write();
  const Drawing drawing = draw_figure(figure, job.title().empty() ? name : job.title());
  if (const std::string text = ending == ".svg" ? "" : text_beyond_font(drawing); !text.empty())
    job.warnings().add("the font lacks letters of '{}'; an .svg leaves them to the fonts of its viewer", text);
  io::write_bytes(staged, ending == ".png"   ? to_png(drawing, png_scale)
                          : ending == ".pdf" ? to_pdf(drawing)
                                             : to_svg(drawing));
  return summary;
}

}  // namespace

std::unique_ptr<Command> make_draw() { return std::make_unique<DrawCommand>(); }

}  // namespace geo::commands
