#include "geo/commands/summary/scene.hpp"

#include <fmt/ranges.h>

#include <numeric>

#include "geo/jobs/scenes/added_steps.hpp"
#include "geo/report/accuracy_report.hpp"
#include "geo/report/text_table.hpp"

namespace geo::commands {
namespace {

using Period = SeriesSummary::Period;

constexpr std::size_t most_listed_periods = 60;

Json date_or_null(const std::optional<Date>& date) { return date ? Json(date_text(*date)) : Json(); }
std::string label_of(const Period& period) { return period.name.empty() ? "all" : period.name; }

Json period_json(const Period& period, bool fills) {
  const std::optional<double> filled = fills || !period.gap_share ? period.gap_share : 0;
  Json json = {{"name", label_of(period)},        {"from", date_or_null(period.from)},
               {"to", date_or_null(period.to)},   {"empty_share", or_null(period.gap_share)},
               {"filled_share", or_null(filled)}, {"acquisitions", Json::array()}};
  for (const auto& own : period.acquisitions) {
    json["acquisitions"].push_back({{"scene", own.name},
                                    {"date", date_or_null(own.date)},
                                    {"clear_share", or_null(own.clear_share)},
                                    {"sensor", own.sensor + 1},
                                    {"tiles", own.tiles}});
  }
  return json;
}

std::string acquisition_table(const std::vector<Period>& periods) {
  TextRows rows{{"period", "date", "scene", "clear"}};
  for (const Period& period : periods) {
    if (period.acquisitions.empty()) rows.push_back({label_of(period), "none", "", ""});
    for (const auto& own : period.acquisitions) {
      rows.push_back({&own == period.acquisitions.data() ? label_of(period) : "", own.date ? date_text(*own.date) : "",
                      own.name, own.clear_share ? percent(own.clear_share) : "no mask"});
    }
  }
  return align_columns(rows, 3);
}

/// For a series whose acquisitions would not fit a screen. Its periods are taken several to a row if those would not.
std::string overview_table(const std::vector<Period>& periods) {
  constexpr std::size_t most_rows = 12;
  const std::size_t per_row = (periods.size() + most_rows - 1) / most_rows;
  TextRows rows{{"period", "acquisitions", "clear", "empty periods"}};
  for (std::size_t first = 0; first < periods.size(); first += per_row) {
    const auto some = std::span(periods).subspan(first, std::min(per_row, periods.size() - first));
    std::size_t count = 0;
    std::vector<double> shares;
    for (const Period& period : some) {
      count += period.acquisitions.size();
      for (const auto& own : period.acquisitions) {
        if (own.clear_share) shares.push_back(*own.clear_share);
      }
    }
    const auto empty = std::ranges::count_if(some, [](const Period& period) { return period.acquisitions.empty(); });
    rows.push_back(
        {label_of(some.front()) + (some.size() > 1 ? " to " + label_of(some.back()) : ""), std::to_string(count),
         shares.empty() ? "no mask"
                        : percent(std::reduce(shares.begin(), shares.end()) / static_cast<double>(shares.size())),
         empty > 0 ? std::to_string(empty) : ""});
  }
  return align_columns(rows, 1) + fmt::format("{} lists each acquisition, and so does a shorter {} and {}\n",
                                              option("json"), option("from"), option("to"));
}

/// Of very many periods, those with the most gaps.
std::string period_table(std::vector<Period> periods, bool fills) {
  const std::size_t count = periods.size();
  if (count > most_listed_periods) {
    std::ranges::stable_sort(periods, std::greater(), &Period::gap_share);
    periods.resize(most_listed_periods / 4);
  }
  TextRows rows{{"period", "acquisitions", fills ? "filled" : "empty"}};
  for (const Period& period : periods)
    rows.push_back({label_of(period), std::to_string(period.acquisitions.size()), percent(period.gap_share)});
  return align_columns(rows, 1) +
         (count > periods.size() ? fmt::format("and {} with fewer gaps\n", count - periods.size()) : "");
}

}  // namespace

void summarise_series(Summary& summary, const SeriesSummary& series, bool in_detail) {
  const bool fills = series.recipe.fill != "none";
  std::size_t acquisitions = 0;
  for (const Period& period : series.periods) {
    summary.json["periods"].push_back(period_json(period, fills));
    acquisitions += period.acquisitions.size();
  }
  summary.json.update({{"acquisitions", acquisitions}, {"acquisitions_left_out", series.left_out}});
  const int sensors = series.kinds.back().sensor + 1;
  const auto& from = series.periods.front().from;
  const auto& to = series.periods.back().to;
  summary.text += fmt::format(
      "Series:   {}{} in {}{}; {}{}\n", counted(acquisitions, "acquisition"),
      sensors > 1 ? fmt::format(" of {} sensors", sensors) : "", counted(series.periods.size(), "period"),
      from && to ? fmt::format(", {} to {}", date_text(*from), date_text(*to)) : "", join(series.recipe.statistics),
      series.left_out > 0 ? fmt::format("; {} left out", series.left_out) : "");
  if (in_detail) {
    constexpr std::size_t most_lines = 16;
    const auto empty =
        std::ranges::count_if(series.periods, [](const Period& period) { return period.acquisitions.empty(); });
    summary.text +=
        acquisitions + empty <= most_lines ? acquisition_table(series.periods) : overview_table(series.periods);
  } else if (series.periods.size() > 1) {
    summary.text += '\n' + period_table(series.periods, fills) + '\n';
  }
}

void summarise_preparation(Summary& summary, const Kept& kept) {
  std::vector<std::string> typed;
  summary.json["kept_options"] = Json::object();
  const auto add = [&](const char* name, const auto& value) {
    if (value.empty()) return;
    summary.json["kept_options"][name] = value;
    if constexpr (std::is_convertible_v<decltype(value), std::string>) {
      typed.push_back(option(name, value));
    } else {
      typed.push_back(option(name, fmt::format("{}", fmt::join(value, ","))));
    }
  };
  const SceneRecipe& recipe = kept.recipe;
  add("period", recipe.period);
  add("from", recipe.from);
  add("to", recipe.to);
  add("statistic", recipe.statistics);
  add("fill", recipe.fill);
  add("index", recipe.indices);
  for (const AddedStep* step : added_steps) {
    if (!recipe.added.contains(step->option)) continue;
    const std::vector<std::string>& names = recipe.added.at(step->option);
    step->may_repeat ? add(step->option, names) : add(step->option, names[0]);
  }
  add("resolution", kept.pixel_metres > 0 ? fmt::format("{:.9g}", kept.pixel_metres) : recipe.resolution);
  add("mask", kept.mask.path);
  add("mask-band", kept.mask.band);
  add("mask-values", kept.mask.values);
  add("mask-bits", kept.mask.bits);
  add("mask-buffer", kept.mask.buffer > 0 ? std::to_string(kept.mask.buffer) : "");
  summary.text += fmt::format("It keeps: {}\n", join(typed, " "));
}

}  // namespace geo::commands
