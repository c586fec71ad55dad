#include "geo/report/audit_report.hpp"

#include <ostream>

#include "geo/report/accuracy_report.hpp"
#include "geo/report/charts.hpp"

namespace geo {
namespace {

constexpr std::size_t printed_rows = 10;
constexpr std::size_t rows_on_page = 100;

/// As the labels give it: by its id, unless they have only names.
Json as_labelled(const LandClass& land_class) {
  return land_class.id_is_made_up ? Json(land_class.name) : Json(land_class.id);
}

std::string likelier_of(const Audit& audit, const AuditedFeature& feature) {
  return feature.likelier ? audit.legend[*feature.likelier].label() : "";
}

std::size_t poor_pairs(const Audit& audit) {
  return std::ranges::count_if(audit.separabilities, &Separability::is_poor);
}

std::string suspect_charts(const Audit& audit, const std::vector<Signatures>& spectra) {
  if (spectra.empty()) return "";
  std::string html =
      R"(<h2>Suspects</h2><p>The line is the suspect's mean spectrum. The ribbons are those of the rest of its class and of the )"
      R"(likelier class, one standard deviation to each side.</p><div class="spectra courses">)";
  for (std::size_t index = 0; index < spectra.size(); ++index) {
    std::string caption = fmt::format("<b>{} {}</b>", audit.unit, escape_markup(audit.names[index].text()));
    for (std::size_t i = 1; i < spectra[index].classes.size(); ++i) {
      const LandClass& land_class = spectra[index].classes[i].land_class;
      caption += (i == 1 ? " is labelled " : ", but looks like ") + swatch(land_class.shade(), land_class.label());
    }
    html += comparison_chart(caption, spectra[index]);
  }
  return html + "</div>";
}

std::string feature_table(const Audit& audit) {
  const std::size_t shown = std::min(audit.features.size(), rows_on_page);
  std::string html = fmt::format(
      R"(<h2>Agreement</h2><p>The share of a {0}'s samples that get its own class from a model trained without it; the {1}most doubtful come first, and of those the large before the small. Below a )"
      R"(half it is a suspect: wrong, mixed, or the only one of its kind.</p><table class="list"><thead><tr><th style="text-transform:capitalize">{0}</th><th class="word">Class</th>)"
      R"(<th>Samples</th><th colspan="2">Agreement</th><th class="word">Likelier</th><th>Its share</th></tr></thead>)",
      audit.unit, shown < audit.features.size() ? std::to_string(shown) + ' ' : "");
  for (std::size_t index = 0; index < shown; ++index) {
    const AuditedFeature& feature = audit.features[index];
    html += "<tr>" + cell(escape_markup(audit.names[index].text())) + class_cell(audit.legend[feature.own]) +
            cell(with_commas(static_cast<double>(feature.rows.size()))) + cell(percent(feature.agreement)) +
            plot_cell(bar(feature.agreement, {}, {})) +
            (feature.likelier ? class_cell(audit.legend[*feature.likelier]) + cell(percent(feature.likelier_share))
                              : cell("") + cell("")) +
            "</tr>\n";
  }
  return html + "</table>";
}

std::string separability_table(const Audit& audit) {
  if (audit.separabilities.empty()) return "";
  std::string html =
      R"(<h2>Classes that look alike</h2><p>The Jeffries-Matusita distance runs from 0 to 2, and the closest pairs come first. Below 1.7, merge )"
      R"(the two classes, or add dates or context.</p><table class="list"><thead><tr><th>Class</th><th class="word">Against</th>)"
      R"(<th colspan="2">Distance</th><th class="word"></th></tr></thead>)";
  const std::size_t shown = std::min({audit.separabilities.size(), poor_pairs(audit) + printed_rows, rows_on_page});
  for (const Separability& pair : std::span(audit.separabilities).first(shown)) {
    html += "<tr>" + class_cell(audit.legend[pair.first]) + class_cell(audit.legend[pair.second]) +
            cell(with_commas(pair.distance, 2)) + plot_cell(bar(pair.distance / 2, {}, {})) +
            cell(pair.is_poor() ? "hard to tell apart" : "") + "</tr>\n";
  }
  return html + "</table>";
}

}  // namespace

std::optional<std::int64_t> FeatureName::number() const {
  const Json parsed = Json::parse(text(), nullptr, false);
  return parsed.is_number_integer() ? std::optional(parsed.get<std::int64_t>()) : std::nullopt;
}

Json audited_feature_json(const Audit& audit, std::size_t index) {
  const AuditedFeature& feature = audit.features[index];
  const FeatureName& name = audit.names[index];
  const Json number = Json::parse(name.id, nullptr, false);
  return {{"fid", number.is_number_integer() ? number : Json(name.id)},
          {"layer", name.layer.empty() ? Json() : Json(name.layer)},
          {"class", as_labelled(audit.legend[feature.own])},
          {"class_name", audit.legend[feature.own].label()},
          {"samples", feature.rows.size()},
          {"agreement", or_null(feature.agreement)},
          {"evidence", feature.evidence()},
          {"likelier", feature.likelier ? as_labelled(audit.legend[*feature.likelier]) : Json()},
          {"likelier_name", feature.likelier ? Json(likelier_of(audit, feature)) : Json()}};
}

Json separability_json(const Audit& audit) {
  Json list = Json::array();
  for (const Separability& pair : audit.separabilities) {
    list.push_back(
        {{"classes", Json::array({as_labelled(audit.legend[pair.first]), as_labelled(audit.legend[pair.second])})},
         {"distance", pair.distance}});
  }
  return list;
}

std::string audit_text(const Audit& audit) {
  TextRows features{{audit.unit, "class", "likelier", "samples", "agreement"}};
  for (std::size_t index = 0; index < std::min(audit.features.size(), printed_rows); ++index) {
    const AuditedFeature& feature = audit.features[index];
    features.push_back({audit.names[index].text(), audit.legend[feature.own].label(), likelier_of(audit, feature),
                        with_commas(static_cast<double>(feature.rows.size())), percent(feature.agreement)});
  }
  std::string text =
      fmt::format("{}, with less than half of the samples in agreement; those with the most evidence first:\n{}\n",
                  counted(audit.suspects(), "suspect"), align_columns(features, 3));
  if (audit.separabilities.empty()) return text;
  TextRows pairs{{"class", "against", "distance"}};
  for (const Separability& pair :
       std::span(audit.separabilities).first(std::min(audit.separabilities.size(), printed_rows)))
    pairs.push_back(
        {audit.legend[pair.first].label(), audit.legend[pair.second].label(), with_commas(pair.distance, 2)});
  return text + fmt::format(
                    "{} hard to tell apart, with a Jeffries-Matusita distance below 1.7 of 2; the closest first:\n{}\n",
                    counted(poor_pairs(audit), "pair of classes is", "pairs of classes are"), align_columns(pairs, 2));
}

std::string audit_html(const Audit& audit, const std::vector<Signatures>& spectra, PageFrame frame) {
  const auto of = [](std::size_t part, std::size_t whole) {
    return with_commas(static_cast<double>(part)) + " of " + with_commas(static_cast<double>(whole));
  };
  frame.headlines = {
      {"Suspect " + audit.unit + 's', of(audit.suspects(), audit.features.size())},
      {"Pairs of classes that are hard to tell apart", of(poor_pairs(audit), audit.separabilities.size())}};
  frame.settings.emplace_back("held out", audit.method);
  return html_page(frame, suspect_charts(audit, spectra) + feature_table(audit) + separability_table(audit));
}

void write_csv(const Audit& audit, std::ostream& out) {
  out << "fid,layer,class,samples,agreement,likelier\n";
  for (std::size_t index = 0; index < audit.features.size(); ++index) {
    const AuditedFeature& feature = audit.features[index];
    out << fmt::format("{},{},{},{},{},{}\n", csv_text(audit.names[index].id), csv_text(audit.names[index].layer),
                       csv_text(audit.legend[feature.own].label()), feature.rows.size(),
                       feature.agreement ? fmt::format("{:.6g}", *feature.agreement) : "",
                       csv_text(likelier_of(audit, feature)));
  }
}

}  // namespace geo
