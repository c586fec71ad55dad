#include "geo/io/text_file.hpp"
#include "geo/learn/model_file.hpp"
#include "model_summary.hpp"
#include "training.hpp"

namespace landsift {
namespace {

const Option output = opt::output(Kind::file_output, "The model");

Summary train(Context& context) {
  const std::string path = context.args().text(output);
  given_recipe(context);  // refuses a wrong one before any pixel is read
  const std::string staged = context.stage(path);
  const OpenScene scene = open_scene(context, opt::scene);
  const auto [samples, model] = train_model(context, scene);
  write_model_file(model, staged);

  Summary summary{{{"output", path}}};
  summarise_bands(summary, *scene.raster);
  summarise_model(summary, model, model.legend, &samples, nullptr);
  summary.json["seconds"] = {{"total", context.seconds()}};
  summary.text += fmt::format("Wrote {} in {:.2f} s\n", path, context.seconds());
  return summary;
}

}  // namespace

Command train_command() {
  return {"train", "Save a model, to classify other scenes with",
          "landsift train scene.tif --labels training.gpkg --field class -o landcover.model",
          Options{&opt::scene, &opt::labels, &output} + opt::scene_reading + opt::label_reading + opt::sampling +
              opt::recipe,
          train};
}

}  // namespace landsift
