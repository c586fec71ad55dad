#include "geo/jobs/extract.hpp"
#include "command.hpp"
#include "geo/commands/summary/model.hpp"
#include "options/training.hpp"

namespace landsift::commands::extract {
namespace {

const Option output = opt::output(Kind::vector_output, "The samples, as .csv, .gpkg or another format of GDAL's");
const Option block = opt::block.with_help(
    "Group the samples in squares of this side; by default by feature, or in about forty squares of a label raster");

Summary run_extract(geo::Engine& engine, const Arguments& args) {
  const std::string path = args.text(output);
  const jobs::ExtractResult result = jobs::extract(
      engine, {job_options(args), scene_spec(args), training_options(args), args.number<int>(block), path});
  Summary summary{{{"output", path}, {"samples", result.samples}, {"groups", result.groups}}};
  summarise_scene(summary, result.scene);
  summarise_left_out(summary, result.left_out);
  summarise_classes(summary, result.classes);
  summary.json["seconds"] = {{"total", result.seconds}};
  summary.text += fmt::format("Wrote {}: {} in {} in {:.2f} s\n", path, geo::counted(result.samples, "sample"),
                              geo::counted(result.groups, "group"), result.seconds);
  return summary;
}

}  // namespace

Command command() {
  return {"extract", "Write the training samples as a table",
          "landsift extract scene.tif --labels training.gpkg --field class -o samples.csv",
          Options{&opt::scene, &opt::labels, &output} + opt::scene_reading + opt::label_reading + opt::sampling +
              Options{&block},
          run_extract};
}

}  // namespace landsift::commands::extract
