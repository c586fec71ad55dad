#include "geo/jobs/audit.hpp"
#include "command.hpp"
#include "geo/commands/summary/model.hpp"
#include "options/reports.hpp"
#include "options/training.hpp"

namespace landsift::commands::audit {
namespace {

const Option output = opt::output(Kind::vector_output, "The features with their agreement, the worst first", false);
const Option report = opt::report.with_help(
    "Write the suspects and the classes' separability as .html, or the features as .csv; may be given again");
const Option folds = opt::folds.with_help(
    "Hold the features out in so many folds; by default each in turn, or in 10 if there are over 100");
const Option block = opt::block.with_help("Test squares of this side in place of features, as for a label raster");

Summary run_audit(geo::Engine& engine, const Arguments& args) {
  const jobs::AuditResult result =
      jobs::audit(engine, {job_options(args), scene_spec(args), labels_or_samples(args), given_recipe(args),
                           args.number<int>(folds), args.number<int>(block), args.text(output), args.texts(report)});
  const geo::Audit& audit = *result.audit;
  Summary summary{{{"output", args.given(output) ? Json(args.text(output)) : Json()}}};
  summarise_scene(summary, result.scene);
  summary.json.update(geo::recipe_json(result.recipe));
  summary.json["suspects"] = audit.suspects();
  summary.json["features"] = summary.lists.add(audit.features.size(), [kept = result.audit](std::size_t index) {
    return geo::audited_feature_json(*kept, index);
  });
  summary.json["separability"] = geo::separability_json(audit);
  summary.json["seconds"] = {{"total", result.seconds}};
  summary.text +=
      fmt::format("Model:    {}\nHeld out: {}\n\n{}{} in {:.2f} s\n", geo::describe_recipe(result.recipe), audit.method,
                  geo::audit_text(audit), args.given(output) ? "Wrote " + args.text(output) : "Done", result.seconds);
  return summary;
}

}  // namespace

Command command() {
  return {"audit", "Find the labels that are likely wrong, and the classes that cannot be told apart",
          "landsift audit scene.tif --labels training.gpkg --field class -o suspects.gpkg --report audit.html",
          Options{&opt::scene, &opt::optional_labels, &output, &report, &opt::title, &opt::samples, &opt::group} +
              opt::scene_reading + opt::label_reading + opt::sampling + opt::recipe + Options{&folds, &block},
          run_audit};
}

}  // namespace landsift::commands::audit
