#include "geo/commands/summary/scene.hpp"

#include <filesystem>

#include "geo/catalogue/band_names.hpp"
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

using KindOfAcquisition = SeriesSummary::Kind;

constexpr std::size_t most_listed_kinds = 3;

Json source_json(Source source) { return source == Source::unknown ? Json() : Json(source_name(source)); }

std::string from_source(Source source) { return source == Source::unknown ? "" : " (" + source_name(source) + ')'; }

std::string units_with_source(const Band& band) {
  return units_text(band) + (band.has_unknown_offset ? ", offset unknown" : "") + from_source(band.units_from);
}

Json kind_json(const KindOfAcquisition& kind) {
  Json json = {{"sensor", kind.sensor + 1},
               {"deliveries", kind.count},
               {"first", kind.first_name},
               {"product", kind.product.empty() ? Json() : Json(kind.product)},
               {"product_from", source_json(kind.product_from)},
               {"date_from", source_json(kind.time_from)},
               {"quality", kind.quality.empty() ? Json() : Json(kind.quality)},
               {"bands", Json::array()}};
  for (const Band& band : kind.bands) {
    Json own = {{"name", band.name},
                {"common_name", band.common_name.empty() ? Json() : Json(band.common_name)},
                {"scale", band.scale},
                {"offset", band.offset}};
    add_sources(own, band);
    json["bands"].push_back(own);
  }
  return json;
}

std::string kind_text(const KindOfAcquisition& kind, bool has_several_sensors) {
  std::vector<std::string> names;
  std::vector<std::string> units;
  Source meaning_from = Source::unknown;
  for (const Band& band : kind.bands) {
    const std::string name = band_label(band.name, static_cast<int>(names.size()));
    const bool says_more = !band.common_name.empty() && band.common_name != casefold(name);
    names.push_back(says_more ? name + ' ' + band.common_name : name);
    if (meaning_from == Source::unknown) meaning_from = band.meaning_from;
    if (std::ranges::count(units, units_with_source(band)) == 0) units.push_back(units_with_source(band));
  }
  constexpr std::size_t most_names = 14;
  if (names.size() > most_names) names = {fmt::format("{} from {} to {}", names.size(), names.front(), names.back())};
  return fmt::format("{}{} × {}{}, such as {}\n  bands{}: {}\n  values {:.100}; {}; {}\n",
                     has_several_sensors ? fmt::format("Sensor {}: ", kind.sensor + 1) : "",
                     with_commas(static_cast<double>(kind.count)),
                     kind.product.empty() ? "no known product" : kind.product, from_source(kind.product_from),
                     kind.first_name, from_source(meaning_from), join(names), join(units, " or "),
                     kind.time_from == Source::unknown ? "no dates" : "dates" + from_source(kind.time_from),
                     kind.quality.empty() ? "no cloud mask" : "clouds by " + kind.quality);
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

std::string source_name(Source source) {
  switch (source) {
    case Source::user: return "option";
    case Source::file: return "header";
    case Source::metadata: return "metadata";
    case Source::name: return "name";
    case Source::table: return "product";
    case Source::wavelength: return "wavelength";
    case Source::values: return "values";
    case Source::model: return "model";
    default: return "";
  }
}

void add_sources(Json& json, const Band& band) {
  json.update({{"meaning_from", source_json(band.meaning_from)}, {"units_from", source_json(band.units_from)}});
}

std::string sources_text(const Band& band) {
  std::vector<std::string> sources{source_name(band.meaning_from), source_name(band.units_from)};
  if (sources[0] == sources[1]) return sources[0];
  std::ranges::replace(sources, std::string(), "-");
  return join(sources, " / ");
}

void summarise_sources(Summary& summary, const SceneSummary& scene) {
  const SceneSources& known = scene.known;
  const Source product_from = scene.product.empty() ? Source::unknown : known.product_from;
  const Source date_from = scene.date ? known.time_from : Source::unknown;
  summary.json.update({{"product_from", source_json(product_from)},
                       {"date_from", source_json(date_from)},
                       {"quality", known.quality.empty() ? Json() : Json(known.quality)}});
  std::vector<std::string> parts;
  if (product_from != Source::unknown) parts.push_back("product" + from_source(product_from));
  if (date_from != Source::unknown) parts.push_back("date " + date_text(scene.date.value()) + from_source(date_from));
  if (!known.quality.empty()) parts.push_back("clouds by " + known.quality);
  if (!parts.empty()) summary.text += fmt::format("Known:    {}\n", join(parts, "; "));
}

void summarise_kinds(Summary& summary, const SeriesSummary& series) {
  const bool has_several_sensors = series.kinds.back().sensor > 0;
  std::vector<KindOfAcquisition> kinds = series.kinds;
  for (const KindOfAcquisition& kind : kinds) summary.json["kinds"].push_back(kind_json(kind));
  if (kinds.size() > most_listed_kinds) std::ranges::stable_sort(kinds, std::greater(), &KindOfAcquisition::count);
  for (const KindOfAcquisition& kind : std::span(kinds).first(std::min(kinds.size(), most_listed_kinds)))
    summary.text += kind_text(kind, has_several_sensors);
  if (kinds.size() > most_listed_kinds)
    summary.text +=
        fmt::format("and {} more, which {} lists\n", counted(kinds.size() - most_listed_kinds, "kind"), option("json"));
}

}  // namespace geo::commands
