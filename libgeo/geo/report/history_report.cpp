#include "geo/report/history_report.hpp"

#include "geo/core/text.hpp"
#include "geo/report/accuracy_report.hpp"
#include "geo/report/area_table.hpp"
#include "geo/report/charts.hpp"

namespace geo {
namespace {

constexpr std::size_t most_listed_transitions = 10;
constexpr std::size_t most_classes_across = 12;

using Transition = std::pair<std::pair<ClassId, ClassId>, Cover>;

double size_of_cover(const History& history, const Cover& cover) {
  return history.knows_areas ? cover.hectares : static_cast<double>(cover.pixels);
}

const char* area_unit(const History& history) { return history.knows_areas ? "ha" : "pixels"; }

std::string area_text(const History& history, const Cover& cover) {
  return with_commas(size_of_cover(history, cover), history.knows_areas ? area_decimals(history.years[0].covers) : 0);
}

double share_of_map(const History& history, const Cover& cover) {
  return cover.share_of(total_of(history.years[0].covers));
}

/// The largest first.
std::vector<Transition> transitions_by_size(const History& history) {
  std::vector<Transition> all(history.changes.transitions.begin(), history.changes.transitions.end());
  std::ranges::stable_sort(all, std::greater(), [](const Transition& transition) { return transition.second.pixels; });
  return all;
}

TextRows transition_rows(const History& history) {
  TextRows rows{{"from", "to", area_unit(history), "of the map"}};
  for (const auto& [pair, cover] : transitions_by_size(history)) {
    if (rows.size() > most_listed_transitions) break;
    rows.push_back({history.classes.get(pair.first).label(), history.classes.get(pair.second).label(),
                    area_text(history, cover), percent(share_of_map(history, cover))});
  }
  return rows;
}

/// With a column for each of the first classes.
TextRows year_rows(const History& history) {
  const auto shown = std::span(history.classes.begin(), std::min(history.classes.size(), most_classes_across));
  TextRows rows{{"year"}};
  for (const LandClass& land_class : shown) rows[0].push_back(fmt::format("{:.20}", land_class.label()));
  for (const History::Year& year : history.years) {
    rows.push_back({fmt::format("{}{}", year.year, year.has_data ? "" : " (no data)")});
    for (const LandClass& land_class : shown)
      rows.back().push_back(area_text(history, cover_of(year.covers, land_class.id)));
  }
  return rows;
}

std::string other_classes_text(const History& history) {
  if (history.classes.size() <= most_classes_across) return "";
  return fmt::format("history.csv has the {} too.\n",
                     counted(history.classes.size() - most_classes_across, "other class", "other classes"));
}

TextRows history_headlines(const History& history) {
  const auto part = [&](const Cover& cover) {
    return fmt::format("{} {} ({})", area_text(history, cover), area_unit(history),
                       percent(share_of_map(history, cover)));
  };
  return {{"Years", fmt::format("{} to {}", history.years.front().year, history.years.back().year)},
          {"Changed", part(history.changes.changed)},
          {"Changed twice or more", part(history.changes.changed_twice)}};
}

/// A line for each class.
std::string areas_chart(const History& history) {
  Signatures lines;
  for (const History::Year& year : history.years) lines.bands.push_back(std::to_string(year.year));
  for (const LandClass& land_class : history.classes) {
    Signatures::Spectrum& line = lines.classes.emplace_back(Signatures::Spectrum{land_class});
    for (const History::Year& year : history.years)
      line.mean.push_back(size_of_cover(history, cover_of(year.covers, land_class.id)));
  }
  return spectra_chart(lines);
}

}  // namespace

Json report_json(const std::shared_ptr<const History>& history, LongLists& /*lists*/) {
  const auto share = [&](const Cover& cover) { return area_json(share_of_map(*history, cover)); };
  Json json = {{"pixels", total_of(history->years[0].covers).pixels},
               {"changed_share", share(history->changes.changed)},
               {"changed_twice_share", share(history->changes.changed_twice)},
               {"years", Json::array()},
               {"transitions", Json::array()}};
  for (const History::Year& year : history->years) {
    json["years"].push_back({{"year", year.year},
                             {"from", date_text(year.from)},
                             {"to", date_text(year.to)},
                             {"has_data", year.has_data},
                             {"classes", covers_json(year.covers, history->classes, history->knows_areas)}});
  }
  for (const auto& [pair, cover] : transitions_by_size(*history)) {
    json["transitions"].push_back(
        {{"from", pair.first},
         {"to", pair.second},
         {"name", history->classes.get(pair.first).label() + " to " + history->classes.get(pair.second).label()},
         {"pixels", cover.pixels},
         {"area_ha", area_json(cover.hectares, history->knows_areas)}});
  }
  return json;
}

std::string report_text(const History& history) {
  std::string text = fmt::format("Areas, {}\n{}{}\n", area_unit(history), align_columns(year_rows(history), 1),
                                 other_classes_text(history));
  if (!history.changes.transitions.empty())
    text += "The chief transitions\n" + align_columns(transition_rows(history), 2) + '\n';
  return text + align_columns(history_headlines(history), 2);
}

void write_csv(const History& history, std::ostream& out, const std::vector<std::string>& warnings) {
  const std::string end = begin_csv(out, "year,id,name,pixels,area_ha,has_data", warnings);
  for (const History::Year& year : history.years) {
    for (const LandClass& land_class : history.classes) {
      const Cover cover = cover_of(year.covers, land_class.id);
      out << fmt::format("{},{},{},{},{},{:d}{}", year.year, land_class.id, csv_text(land_class.label()), cover.pixels,
                         value_for_csv(area_json(cover.hectares, history.knows_areas)), year.has_data, end);
    }
  }
}

std::string report_html(const History& history, const ReportContext& context) {
  MapFigure ends = context.figure;
  MapFigure changes = ends;
  ends.panels.pop_back();
  changes.panels = {changes.panels.back()};
  changes.classes = {};
  PageFrame frame = context.frame;
  frame.headlines = history_headlines(history);
  frame.notes = {
      "Each pixel has its likeliest sequence of classes. What lasts only a year or two is taken for an error, so a "
      "change in the last year may not show yet. A change across years without data may be dated to any of them."};
  const std::string units = history.knows_areas ? "hectares" : "pixels";
  std::string html =
      "<h2>Areas through the years</h2><p>In " + units + ", as counted on the maps.</p>" + areas_chart(history);
  html += figure_html(changes, "Year of change") + figure_html(ends, "The first and the last year");
  if (!history.changes.transitions.empty()) {
    html += "<h2>Chief transitions</h2><p>From one year to the next, in all years together.</p>" +
            table_html(transition_rows(history), 2);
  }
  html += "<h2>Areas by year</h2><p>In " + units + ". " + other_classes_text(history) + "</p>" +
          table_html(year_rows(history));
  return html_page(frame, html);
}

}  // namespace geo
