#include "geo/report/change_report.hpp"

#include <ostream>

#include "geo/report/accuracy_report.hpp"
#include "geo/report/area_table.hpp"
#include "geo/report/charts.hpp"

namespace geo {
namespace {

constexpr std::array balance_keys{"before", "after", "gain", "loss", "net"};
constexpr std::size_t most_printed_changes = 10;

/// In the order of `balance_keys`.
std::array<double, balance_keys.size()> figures_of(const Change::Balance& balance) {
  // Equal areas that were summed in another order differ in their last digits.
  const double net = balance.gain - balance.loss;
  const bool is_rounding = std::abs(net) < 1e-12 * balance.gain;
  return {balance.before, balance.after, balance.gain, balance.loss, is_rounding ? 0 : net};
}

double changed_area(const Change& change) {
  double sum = 0;
  for (const Change::Balance& balance : change.balances) sum += balance.gain;
  return sum;
}

const char* unit_of(const Change& change) { return change.census.knows_areas() ? "ha" : "pixels"; }

/// One number for all the areas of a report.
int decimals_of(const Change& change) {
  std::vector<double> areas;
  for (const Change::Balance& balance : change.balances)
    areas.insert(areas.end(), {balance.before, balance.after, balance.gain, balance.loss});
  return change.census.knows_areas() ? area_decimals(areas) : 0;
}

std::vector<std::string> balance_cells(const Change::Balance& own, int decimals) {
  std::vector<std::string> cells;
  const auto balance = figures_of(own);
  cells.reserve(balance.size());
  for (const double area : balance) cells.push_back(with_commas(std::abs(area), decimals));
  if (cells.back() != with_commas(0, decimals)) cells.back().insert(0, balance.back() > 0 ? "+" : "-");
  return cells;
}

TextRows change_headlines(const Change& change) {
  const auto area = [&, decimals = decimals_of(change)](double size) {
    return with_commas(size, decimals) + ' ' + unit_of(change);
  };
  const double changed = changed_area(change);
  return {{"Compared", area(change.areas.total())},
          {"Changed", fmt::format("{} ({})", area(changed), percent(changed / change.areas.total()))}};
}

std::string balance_html(const Change& change) {
  std::string html = fmt::format(
      R"(<h2>Gains and losses</h2><p>In {}, where both maps have a class.</p><table class="list"><thead><tr><th>Class</th>)"
      R"(<th>Before</th><th>After</th><th>Gain</th><th>Loss</th><th>Net</th><th>Loss</th><th class="word">Gain</th></tr></thead>)",
      change.census.knows_areas() ? "hectares" : "pixels");
  double largest = 0;
  for (const Change::Balance& balance : change.balances) largest = std::max({largest, balance.gain, balance.loss});
  const int decimals = decimals_of(change);
  for (std::size_t i = 0; const Change::Balance& balance : change.balances) {
    html += "<tr>" + class_cell(change.areas.classes()[i++]);
    for (const std::string& text : balance_cells(balance, decimals)) html += cell(text);
    html += R"(<td class="plot loss">)" + bar(ratio(balance.loss, largest), {}, {}) + R"(</td><td class="plot gain">)" +
            bar(ratio(balance.gain, largest), {}, {}) + "</td></tr>\n";
  }
  return html + "</table>";
}

}  // namespace

Change::Change(const Transitions& transitions, Census counted)
    : legend(transitions.legend),
      pairs(transitions.pairs),
      census(std::move(counted)),
      pixels(transitions.classes),
      areas(transitions.classes),
      balances(areas.size()) {
  for (const auto& [id, cover] : census.classes()) {
    const std::size_t from = transitions.classes.index_of(pairs.at(id).first);
    const std::size_t to = transitions.classes.index_of(pairs.at(id).second);
    pixels.add(from, to, static_cast<double>(cover.pixels));
    const double area = census.knows_areas() ? cover.hectares : static_cast<double>(cover.pixels);
    areas.add(from, to, area);
    balances[from].before += area;
    balances[to].after += area;
    if (from == to) continue;
    balances[from].loss += area;
    balances[to].gain += area;
  }
}

Json report_json(const std::shared_ptr<const Change>& change, LongLists& lists) {
  const bool knows_areas = change->census.knows_areas();
  const std::size_t size = change->areas.size();
  Json json = {{"pixels", change->census.pixels()}, {"changed_share", changed_area(*change) / change->areas.total()}};
  for (std::size_t i = 0; const LandClass& land_class : change->areas.classes()) {
    Json entry = {{"id", land_class.id}, {"name", land_class.label()}, {"color", to_hex(land_class.shade())}};
    const auto balance = figures_of(change->balances[i++]);
    for (std::size_t key = 0; key < balance.size(); ++key)
      entry[balance_keys[key] + std::string("_ha")] = area_json(balance[key], knows_areas);
    json["classes"].push_back(entry);
  }
  const auto matrix = [&](bool in_hectares) {
    return lists.add(size, [=](std::size_t row) {
      Json cells;
      for (std::size_t column = 0; column < size; ++column)
        cells.push_back(in_hectares ? area_json(change->areas(row, column))
                                    : Json(static_cast<std::uint64_t>(change->pixels(row, column))));
      return cells;
    });
  };
  json["matrix"] = matrix(false);
  json["matrix_ha"] = knows_areas ? matrix(true) : Json();
  for (Json& entry : json["transitions"] = covers_json(change->census.classes(), change->legend, knows_areas)) {
    const auto [from, to] = change->pairs.at(entry["id"]);
    entry.update({{"from", from}, {"to", to}});
  }
  return json;
}

std::string report_text(const Change& change) {
  const int decimals = decimals_of(change);
  TextRows balances{{"id", "class"}};
  balances[0].insert(balances[0].end(), balance_keys.begin(), balance_keys.end());
  for (std::size_t i = 0; const LandClass& land_class : change.areas.classes()) {
    std::vector<std::string>& row = balances.emplace_back(balance_cells(change.balances[i++], decimals));
    row.insert(row.begin(), {std::to_string(land_class.id), fmt::format("{:.40}", land_class.name)});
  }
  std::multimap<double, ClassId, std::greater<>> by_size;
  const Legend& classes = change.areas.classes();
  for (const auto& [id, pair] : change.pairs) {
    if (pair.first != pair.second)
      by_size.emplace(change.areas(classes.index_of(pair.first), classes.index_of(pair.second)), id);
  }
  TextRows largest;
  for (const auto& [area, id] : by_size) {
    if (largest.size() < most_printed_changes)
      largest.push_back(
          {std::to_string(id), fmt::format("{:.80}", change.legend.get(id).name), with_commas(area, decimals)});
  }
  return fmt::format(
      "Gains and losses, {}\n{}\n{}{}", unit_of(change), align_columns(balances, 2),
      largest.empty() ? "" : fmt::format("The largest changes, {}\n{}\n", unit_of(change), align_columns(largest, 2)),
      align_columns(change_headlines(change), 2));
}

void write_csv(const Change& change, std::ostream& out) {
  out << byte_order_mark << "id,name";
  for (const char* key : balance_keys) out << ',' << key << '_' << unit_of(change);
  for (std::size_t i = 0; const LandClass& land_class : change.areas.classes()) {
    out << '\n' << land_class.id << ',' << csv_text(land_class.label());
    for (const double area : figures_of(change.balances[i++])) out << fmt::format(",{:.12g}", area);
  }
  write_csv(change.areas, unit_of(change) + std::string(": before (rows) \\ after (columns)"), out << '\n');
}

std::string report_html(const Change& change, const ReportContext& context) {
  MapFigure dates = context.figure;
  MapFigure changes = dates;
  dates.classes = change.areas.classes();
  dates.panels.pop_back();
  changes.panels = {changes.panels.back()};
  PageFrame frame = context.frame;
  frame.headlines = change_headlines(change);
  frame.notes = {
      "These areas are counted on the maps, and an error in either shows as change. A sample of the change map gives "
      "estimates without that bias."};
  return html_page(
      frame,
      figure_html(dates, "Before and after") + figure_html(changes, "Change") + balance_html(change) +
          fmt::format("<h2>From one class to another</h2><p>In {}. Rows are the classes before, and columns those "
                      "after; a cell is shaded by its share of the row.</p>",
                      change.census.knows_areas() ? "hectares" : "pixels") +
          heat_map(change.areas, {"Before", "After", "became", 1, decimals_of(change)}));
}

}  // namespace geo
