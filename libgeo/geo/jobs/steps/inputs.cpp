#include "geo/jobs/steps/inputs.hpp"

#include "geo/core/text.hpp"
#include "geo/pipeline/scan.hpp"

namespace geo::jobs {

CloudCount OpenScene::count_clouds(const Budget& budget) const {
  CloudCount count;
  if (raster->has_cloud_mask())
    scan({info(), {raster.get()}}, budget.without_refusal(),
         [&](const Window& window) { count.add(raster->read_masks(window)); });
  return count;
}

io::BandStack open_stack(Job& job, const std::vector<std::string>& files) {
  if (files.empty()) throw UsageError("give a scene");
  io::BandStack stack(files, job.not_bands());
  job.depend_on(stack.paths());
  return stack;
}

OpenScene open_scene(Job& job, io::BandStack stack, const std::vector<int>& positions,
                     const io::SceneOptions& reading) {
  const int all_bands = static_cast<int>(stack.bands().size());
  const std::string product = stack.product();
  const std::optional<Date> date = stack.date();
  auto raster = std::make_unique<io::Scene>(std::move(stack), positions, reading, job.warnings());
  const SampleOrigin origin{raster->info(), positions, all_bands, product};
  return {std::move(raster), origin, date};
}

std::vector<int> choose_bands(Job& job, io::BandStack& stack, const SceneSpec& spec) {
  if (spec.bands.empty()) stack.check_complete(job.warnings());
  return stack.usable(stack.choose(spec.bands, spec.reading.mask), !spec.bands.empty(), spec.reading.nodata,
                      job.warnings());
}

OpenScene open_scene(Job& job, const SceneSpec& spec) {
  io::BandStack stack = open_stack(job, spec.files);
  const std::vector<int> positions = choose_bands(job, stack, spec);
  return open_scene(job, std::move(stack), positions, spec.reading);
}

void LabelOptions::add_to(JobInputs& inputs) const {
  inputs.overlays.insert(inputs.overlays.end(), paths.begin(), paths.end());
  inputs.others.push_back(legend);
}

void check_legend(const Legend& legend, const std::string& name, const Legend& classes, Warnings& warnings) {
  const auto is_listed = [&](const LandClass& own) {
    return legend.find_name(own.name) ||
           (legend.find(own.id) && !own.id_is_made_up && overlay(own, legend.get(own.id)).name == own.name);
  };
  if (legend.empty() || std::ranges::any_of(classes, is_listed)) return;
  warnings.add("the legend {} changes nothing: it has none of the {}, such as '{}'", name,
               counted(classes.size(), "class", "classes"), classes[0].label());
}

void check_legend(Job& job, const std::string& name_or_path, const Legend& classes) {
  check_legend(job.legend(name_or_path), name_or_path, classes, job.warnings());
}

io::LabelSpec label_spec(const Job& job, const LabelOptions& options) {
  if (!options.xy.empty() && options.xy.size() != 2) throw UsageError("--xy takes the names of two columns, as X,Y");
  const std::string crs = options.crs.empty() ? "" : io::parse_crs(options.crs);
  return {.file = io::VectorSpec{options.paths, options.layer, crs, options.xy, job.encoding()},
          .field = options.field,
          .nodata = options.nodata,
          .no_nodata = options.no_nodata,
          .legend = job.legend(options.legend)};
}

}  // namespace geo::jobs
