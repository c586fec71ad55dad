#include "reports.hpp"

#include <filesystem>

#include "geo/core/text.hpp"
#include "geo/io/output/class_map.hpp"
#include "geo/io/text_file.hpp"
#include "geo/report/preview.hpp"
#include "summary.hpp"

namespace landsift {

Reports::Reports(Context& context, const std::vector<std::string>& paths) : context_(context) {
  for (const std::string& path : paths) {
    std::string ending = geo::casefold(std::filesystem::path(path).extension().string());
    if (ending == ".htm") ending = ".html";
    if (ending != ".html" && ending != ".csv" && ending != ".json" && ending != ".txt") {
      throw geo::UsageError("a report ends in .html, .csv, .json or .txt, and {} does not", path);
    }
    files_.emplace_back(ending, context.stage(path));
  }
}

bool Reports::want_pictures() const {
  return std::ranges::any_of(files_, [](const auto& file) { return file.first == ".html"; });
}

void Reports::write(const std::shared_ptr<const geo::Assessment>& shared, geo::ReportContext about) const {
  const geo::Assessment& assessment = *shared;
  about.warnings = context_.warnings().texts();
  if (!assessment.map_picture.pixels.empty()) about.map_url = geo::to_data_url(assessment.map_picture);
  if (!assessment.disagreement_picture.pixels.empty())
    about.disagreement_url = geo::to_data_url(assessment.disagreement_picture);
  for (const auto& [ending, path] : files_) {
    geo::io::write_file(path, [&, &ending = ending](std::ostream& file) {
      if (ending == ".html") file << geo::report_html(assessment, about);
      if (ending == ".csv") geo::write_csv(assessment, about, file);
      if (ending == ".txt") geo::write_text(assessment, about, file);
      if (ending == ".json") geo::write_json(shared, about, file);
    });
  }
}

geo::Assessment assess_map(Context& context, const std::string& path, const geo::Labels& map,
                           const geo::Labels& reference, const Reports& reports) {
  geo::AssessOptions options{.area_adjusted = context.args().given(opt::area_adjusted),
                             .pictures = reports.want_pictures(),
                             .training_points = geo::io::read_training_points(path),
                             .progress = context.progress("assessing")};
  if (options.area_adjusted || options.pictures) options.areas = geo::io::pixel_areas(map.info().grid);
  options.budget = context.budget();
  return geo::assess(map, reference, options, context.warnings());
}

}  // namespace landsift
