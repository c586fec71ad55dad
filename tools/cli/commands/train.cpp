#include "geo/jobs/train.hpp"
#include "options/training.hpp"
#include "print/model.hpp"

namespace landsift {
namespace {

const Option output = opt::output(Kind::file_output, "The model");

Summary run_train(jobs::Engine& engine, const Arguments& args) {
  const std::string path = args.text(output);
  const jobs::TrainResult result =
      jobs::train(engine, {job_options(args), scene_spec(args), training_options(args), given_recipe(args), path});
  Summary summary{{{"output", path}}};
  summarise_scene(summary, result.scene);
  summarise_model(summary, result.model, result.left_out);
  summary.json["seconds"] = {{"total", result.seconds}};
  summary.text += fmt::format("Wrote {} in {:.2f} s\n", path, result.seconds);
  return summary;
}

}  // namespace

Command train_command() {
  return {"train", "Save a model, to classify other scenes with",
          "landsift train scene.tif --labels training.gpkg --field class -o landcover.model",
          Options{&opt::scene, &opt::labels, &output} + opt::scene_reading + opt::label_reading + opt::sampling +
              opt::recipe,
          run_train};
}

}  // namespace landsift
