#include "mapping.hpp"

#include "geo/core/text.hpp"
#include "geo/learn/band_match.hpp"
#include "geo/learn/statistics.hpp"
#include "model_summary.hpp"
#include "training.hpp"

namespace landsift {

geo::Model given_model(const Context& context) {
  geo::Model model = load_model(context.args().text(opt::model));
  model.legend = geo::restyle(model.legend, given_legend(context));
  check_outputs_of(geo::method_of(model.recipe), context.args());
  return model;
}

OpenScene open_scene_for(Context& context, geo::io::BandStack stack, const geo::Model& model) {
  const Arguments& args = context.args();
  const geo::OfferedBands offered{stack.name(), stack.band_names(), stack.choose(args.texts(opt::bands)),
                                  args.given(opt::bands)};
  const std::string name = args.given(opt::model) ? args.text(opt::model) : "the model";
  return open_scene(context, std::move(stack), geo::match_bands(model, name, offered, context.warnings()));
}

geo::Window region_of(const Arguments& args, const geo::RasterInfo& scene) {
  if (!args.given(opt::window)) return scene.grid.window();
  const std::vector<int> at = args.integers(opt::window);
  const geo::Window region{at[0], at[1], at[2], at[3]};
  if (!region.empty() && intersection(region, scene.grid.window()) == region) return region;
  throw geo::UsageError("--window {} does not lie within the {} × {} pixels of {}",
                        geo::join(args.texts(opt::window), " "), scene.grid.width, scene.grid.height, scene.name);
}

void check_outputs_of(const geo::Method& method, const Arguments& args) {
  const std::string why = fmt::format("has no meaning for {}", method.about.name);
  if (!method.about.probabilities)
    args.refuse({&opt::confidence, &opt::probabilities, &opt::min_confidence}, why + ", which gives a --distance");
  if (!method.about.distance)
    args.refuse({&opt::distance, &opt::reject_distance}, why + "; it has --confidence and --min-confidence");
  if (!method.about.chi_square) args.refuse({&opt::reject_level}, why);
  if (args.given(opt::reject_distance)) args.refuse({&opt::reject_level}, "is in place of --reject-distance");
}

Classifier::Classifier(Context& context, const geo::Model& model, const std::vector<geo::Band>& bands,
                       std::size_t pixels) {
  const Arguments& args = context.args();
  const geo::SearchChoice search = choose_search(
      context, model.recipe, {model.sample_count(), model.scaling.features(), model.legend.size(), pixels});
  job = {&model,
         bands,
         search.kind,
         args.given(opt::confidence),
         args.given(opt::distance),
         args.given(opt::probabilities),
         args.number<float>(opt::reject_distance),
         args.number<float>(opt::min_confidence),
         args.number<int>(opt::majority).value_or(0)};
  if (const auto level = args.number<double>(opt::reject_level))
    job.reject_distance = geo::chi_square_distance(*level, model.scaling.features());
  backend = search.backend;
  kernel = backend->make_kernel(job);
}

geo::StageSeconds make_map(Context& context, const Classifier& classifier, const geo::RasterSource& scene,
                           const geo::Window& region, MapOutputs& outputs, bool keep_thumbnail) {
  const geo::Classification& job = classifier.job;
  outputs.open(job, scene.info().grid, region, settings_with(context, *job.model), keep_thumbnail);
  const geo::StageSeconds stages =
      context.run("classifying", scene, *classifier.kernel, region, geo::pixel_bytes(job.output_bands()),
                  [&](const geo::Tile& tile) { outputs.write(tile); });
  outputs.finish();
  if (outputs.census().pixels() == 0) context.warnings().add("every pixel is nodata or masked, so the map is empty");
  return stages;
}

Summary summarise_map(const std::string& path, const Classifier& classifier, const geo::io::Scene& scene,
                      const geo::Samples* samples, const geo::Census& census) {
  const geo::Classification& job = classifier.job;
  Summary summary{
      {{"output", path},
       {"device", classifier.backend->name()},
       {"search", geo::method_of(job.model->recipe).about.searches ? Json(geo::enum_name(job.search)) : Json()},
       {"pixels", census.pixels()}}};
  summarise_bands(summary, scene);
  summarise_model(summary, *job.model, job.map_legend(), samples, &census);
  return summary;
}

}  // namespace landsift
