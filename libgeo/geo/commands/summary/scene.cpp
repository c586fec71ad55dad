#include "geo/commands/summary/scene.hpp"

#include <filesystem>

#include "geo/catalogue/band_names.hpp"
#include "geo/commands/summary/series.hpp"
#include "geo/core/text.hpp"
#include "geo/report/accuracy_report.hpp"

namespace geo::commands {
namespace {

constexpr std::size_t widest_band_list = 60;

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

std::string units_of_all(const std::vector<Band>& bands) {
  const std::string first = units_text(bands[0]);
  const bool are_alike = std::ranges::all_of(bands, [&](const Band& band) { return units_text(band) == first; });
  return "values " + first + (are_alike ? "" : " in the first band");
}

}  // namespace

std::string band_list(const SceneSummary& scene) {
  const std::vector<std::string>& files = scene.band_files;
  const bool one_file = std::ranges::count(files, files[0]) == std::ssize(files);
  std::vector<std::string> labels;
  for (std::size_t band = 0; band < files.size(); ++band) {
    const std::string& name = scene.bands[band].name;
    const std::string label = one_file || !name.empty() ? name : std::filesystem::path(files[band]).filename().string();
    if (!label.empty() && (labels.empty() || labels.back() != label)) labels.push_back(label);
  }
  if (labels.empty()) return "";
  for (const std::string& list : {join(labels), labels.front() + " to " + labels.back()}) {
    if (display_width(list) <= widest_band_list) return ": " + list;
  }
  return "";
}

std::string units_text(const Band& band) {
  if (band.is_calibrated() && is_polarisation(band.common_name) && band.scale == 1) return "in dB";
  if (band.scale == 1 && band.offset == 0)
    return band.is_calibrated() && band.units_from != Source::user ? "in physical units" : "as stored";
  return fmt::format("× {:.8g}{}", band.scale, band.offset == 0 ? "" : fmt::format(" {:+.8g}", band.offset));
}

Json band_json(const SceneSummary& scene, std::size_t band) {
  const Band& own = scene.bands[band];
  return {{"name", own.name},
          {"common_name", text_or_null(own.common_name)},
          {"scale", own.scale},
          {"offset", own.offset},
          {"file", text_or_null(scene.band_files[band])}};
}

void summarise_product(Summary& summary, const SceneSummary& scene) {
  const std::string date = scene.date ? date_text(*scene.date) : "";
  summary.json.update({{"product", text_or_null(scene.product)},
                       {"date", text_or_null(date)},
                       {"cloud_share", or_null(scene.cloud_share)}});
  if (scene.product.empty() && !scene.cloud_share) return;
  summary.text += fmt::format("Product:  {}{}{}{}\n", scene.product.empty() ? "unknown" : scene.product,
                              date.empty() ? "" : ", " + date, scene.series ? "" : "; " + units_of_all(scene.bands),
                              scene.cloud_share ? "; " + percent(scene.cloud_share) + " hidden as cloud" : "");
}

void summarise_scene(Summary& summary, const SceneSummary& scene) {
  for (std::size_t band = 0; band < scene.bands.size(); ++band) summary.json["bands"].push_back(band_json(scene, band));
  const std::string bands = counted(scene.bands.size(), "band") + band_list(scene);
  if (scene.is_table) {
    summary.text += fmt::format("Table:    {}\n", bands);
    return;
  }
  summary.json.update({{"scene_width", scene.size.width}, {"scene_height", scene.size.height}});
  summary.text += fmt::format("Scene:    {} × {} pixels, {}\n", scene.size.width, scene.size.height, bands);
  summarise_product(summary, scene);
  if (scene.series) summarise_series(summary, *scene.series, false);
}

}  // namespace geo::commands
