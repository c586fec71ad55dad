#include "geo/commands/summary/facts.hpp"

#include "geo/catalogue/band_names.hpp"
#include "geo/commands/summary/scene.hpp"

namespace geo::commands {
namespace {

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
