#include "geo/jobs/maps/assessing.hpp"

#include "geo/io/output/class_map.hpp"
#include "geo/maps/accuracy/disagreement.hpp"

namespace geo::jobs {

io::LabelSpec reference_spec(const Job& job, const LabelOptions& options, const std::string& scene_dates) {
  io::LabelSpec spec = label_spec(job, options);
  spec.as_reference = true;
  const std::vector<std::string> words = split(scene_dates, " ");
  if (words.size() != 3 || words[1] != "to") return spec;
  const std::optional<Date> first = read_limit(words[0], false);
  const std::optional<Date> last = read_limit(words[2], true);
  if (first && last) spec.season_of_map = DaySpan{*first, *last};
  return spec;
}

LabelBounds bounds_of(const Labels& labels, const Budget& budget) {
  const RasterInfo& info = labels.info();
  if (size_of(info.bands[0].type) == 1 && labels.points().empty()) return {256, info.grid.window().pixels()};
  const Census census = take_census(labels, budget.without_refusal());
  return {labels.points().empty() ? census.classes().size() : census.classes().size() + labels.legend().size(),
          census.pixels() + labels.points().size()};
}

std::unique_ptr<Labels> open_reference(const Job& job, const LabelOptions& options, const RasterInfo& map,
                                       const std::string& scene_dates, std::function<bool(ClassId)> map_has_class,
                                       Warnings& warnings) {
  io::LabelSpec spec = reference_spec(job, options, scene_dates);
  spec.map_has_class = std::move(map_has_class);
  return io::open_labels(spec, map, job.budget(), warnings);
}

void Comparison::forecast(MemoryForecast& memory, const Job& job, const RasterInfo& map, const LabelBounds& mapped,
                          const Labels& reference) {
  const int matrices = area_adjusted || reference.is_stratified() ? 2 : 1;
  const LabelBounds truth = bounds_of(reference, job.budget());
  held_bytes = assessment_bytes(truth.classes, mapped.classes, std::min(truth.pixels, mapped.pixels), matrices) +
               (pictures ? assessment_picture_bytes(map.grid.window()) : 0);
  const Scan pass{map, {&reference}, pixel_bytes(map.bands)};
  const WorkingBytes windows = pass.bytes();
  memory.add_stage({windows.least + map.decoder_bytes, windows.at_pace + map.decoder_bytes}, held_bytes);
}

Assessment Comparison::run(Job& job, const Labels& map, const std::string& path, const Labels& reference) const {
  AssessOptions options{.area_adjusted = area_adjusted,
                        .pictures = pictures,
                        .training_marks = io::read_training_marks(path),
                        .budget = job.budget().holding(held_bytes),
                        .progress = job.engine().begin_task("assessing").progress,
                        .zones = zones};
  if (options.reads_whole_map(reference)) options.areas = io::pixel_areas(map.info().grid);
  job.end_stage();
  return assess(map, reference, options, job.warnings());
}

MapFigure::Panel disagreement_panel(const Assessment& assessment) {
  return {"Against the reference:",
          assessment.disagreement_picture,
          {{DisagreementMap::disagree, "disagrees"},
           {DisagreementMap::agree, "agrees"},
           {DisagreementMap::unchecked, "no reference"}}};
}

}  // namespace geo::jobs
