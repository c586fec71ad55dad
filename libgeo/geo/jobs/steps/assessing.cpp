#include "geo/jobs/steps/assessing.hpp"

#include "geo/io/output/class_map.hpp"
#include "geo/report/preview.hpp"

namespace geo::jobs {

void Reports::write(const std::shared_ptr<const Assessment>& assessment, ReportContext about) const {
  about.warnings = job_.warnings().texts();
  if (!assessment->map_picture.pixels.empty()) about.map_url = to_data_url(assessment->map_picture);
  if (!assessment->disagreement_picture.pixels.empty())
    about.disagreement_url = to_data_url(assessment->disagreement_picture);
  files_.write(".html", [&](std::ostream& file) { file << report_html(*assessment, about); });
  files_.write(".csv", [&](std::ostream& file) { write_csv(*assessment, about, file); });
  files_.write(".txt", [&](std::ostream& file) { write_text(*assessment, about, file); });
  files_.write(".json", [&](std::ostream& file) { write_json(assessment, about, file); });
}

LabelBounds bounds_of(const Labels& labels, const Budget& budget) {
  const RasterInfo& info = labels.info();
  if (size_of(info.bands[0].type) == 1 && labels.points().empty()) return {256, info.grid.window().pixels()};
  const Census census = take_census(labels, budget.without_refusal());
  return {labels.points().empty() ? census.classes().size() : census.classes().size() + labels.legend().size(),
          census.pixels() + labels.points().size()};
}

std::unique_ptr<Labels> open_reference(const Job& job, const LabelOptions& options, const RasterInfo& map,
                                       bool with_strata, Warnings& warnings) {
  io::LabelSpec spec = label_spec(job, options);
  spec.with_strata = with_strata;
  spec.as_reference = true;
  return io::open_labels(spec, map, job.budget(), warnings);
}

void Comparison::forecast(MemoryForecast& memory, const Job& job, const RasterInfo& map, const LabelBounds& mapped,
                          const Labels& reference) {
  const LabelBounds truth = bounds_of(reference, job.budget());
  held_bytes =
      assessment_bytes(truth.classes, mapped.classes, std::min(truth.pixels, mapped.pixels), area_adjusted ? 2 : 1) +
      (pictures ? assessment_picture_bytes(map.grid.window()) : 0);
  const Scan pass{map, {&reference}, pixel_bytes(map.bands)};
  memory.add_stage(pass.least_bytes() + map.decoder_bytes, held_bytes);
}

Assessment Comparison::run(Job& job, const Labels& map, const std::string& path, const Labels& reference) const {
  AssessOptions options{.area_adjusted = area_adjusted,
                        .pictures = pictures,
                        .training_points = io::read_training_points(path),
                        .budget = job.budget().holding(held_bytes),
                        .progress = job.engine().begin_task("assessing")};
  if (area_adjusted || pictures) options.areas = io::pixel_areas(map.info().grid);
  job.end_stage();
  Assessment assessment = assess(map, reference, options, job.warnings());
  for (Picture* picture : {&assessment.map_picture, &assessment.disagreement_picture})
    *picture = north_up(std::move(*picture), map.info().grid);
  return assessment;
}

}  // namespace geo::jobs
