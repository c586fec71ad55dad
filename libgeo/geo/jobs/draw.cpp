#include "geo/jobs/draw.hpp"

#include "geo/io/text_file.hpp"

namespace geo::jobs {
namespace {

constexpr double png_scale = 2;
/// As many pixels as a PNG has for its widest panel.
constexpr int side_alone = 1720;
constexpr int side_of_two = 1200;

DrawResult write_figure(Job& job, const DrawOptions& options) {
  const std::string ending = ending_of(options.output);
  if (ending != ".png" && ending != ".pdf" && ending != ".svg")
    throw UsageError("a figure ends in .png, .pdf or .svg, and {} does not", options.output);
  const std::string staged = job.stage(options.output);
  const int side = options.beside.files.empty() ? side_alone : side_of_two;
  MapFigure figure;
  add_map(job, *options.map.open(job), options.map, side, figure);
  add_scene(job, options.beside, options.map.path, side, figure);

  DrawResult result{figure.classes, figure.census};
  const std::string name = std::filesystem::path(without_secrets(options.map.path)).stem();
  figure.warnings = job.warnings_to_write();
  const Drawing drawing = draw_figure(std::move(figure), job.title().empty() ? name : job.title());
  if (const std::string text = ending == ".svg" ? "" : text_beyond_font(drawing); !text.empty())
    job.warnings().add("the font lacks letters of '{}'; an .svg leaves them to the fonts of its viewer", text);
  io::write_bytes(staged, ending == ".png"   ? to_png(drawing, png_scale)
                          : ending == ".pdf" ? to_pdf(drawing)
                                             : to_svg(drawing));
  result.seconds = job.seconds();
  return result;
}

}  // namespace

DrawResult draw(Engine& engine, const DrawOptions& options) {
  JobInputs inputs{options.beside.files, {options.map.path}, {options.map.legend}};
  return run_job(engine, "draw", options.job, inputs, [&](Job& job) { return write_figure(job, options); });
}

}  // namespace geo::jobs
