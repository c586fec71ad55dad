#include "geo/jobs/history/years.hpp"

#include "geo/io/raster/common_grid.hpp"
#include "geo/jobs/history/instrument_steps.hpp"
#include "geo/jobs/scenes/kept_options.hpp"
#include "geo/jobs/scenes/made_alike.hpp"

namespace geo::jobs {
namespace {

/// `dates` are in order.
std::vector<Season> seasons_asked_for(const SceneRecipe& asked, const SceneRecipe& trained,
                                      const std::vector<Date>& dates) {
  const DateRange range = parse_date_range(asked.from, asked.to);
  const DateRange then = parse_date_range(trained.from, trained.to);
  const Date start = then.from.value_or(range.from.value_or(dates.front().year() / std::chrono::January / 1));
  std::vector<Season> seasons =
      seasons_like({parse_period(asked.period), start, then.to.value_or(end_of_year_from(start))}, dates);
  std::erase_if(seasons, [&](const Season& season) {
    const bool is_early = range.from && season.calendar.from.year() < range.from->year();
    const bool is_late = range.to && season.calendar.from > *range.to;
    return is_early || is_late;
  });
  return seasons;
}

/// Takes the acquisitions from the seasons that have too few for the model.
void leave_out_gappy_seasons(std::vector<Season>& seasons, const Model& model, Warnings& warnings) {
  const std::vector<bool> in_training = periods_with_acquisitions(model.steps.find("composite"));
  std::vector<std::string> too_empty;
  for (Season& season : seasons) {
    if (season.full_periods() == 0) continue;
    if (!lacks_too_many_periods(in_training, season.has_acquisitions)) continue;
    too_empty.push_back(std::to_string(season.year()));
    season.has_acquisitions.clear();
  }
  if (too_empty.empty()) return;
  warnings.add("{} too many empty periods, and taken as without data unless {} fills them in: {:.300}",
               counted(too_empty.size(), "year has", "years have"), option("allow", "gaps"), join(too_empty));
}

/// Drops the years without data from both ends, and names the others.
void trim_years(std::vector<SeasonScene>& years, Warnings& warnings) {
  const auto has_data = [](const SeasonScene& year) { return year.scene.has_value(); };
  while (!years.empty() && !has_data(years.back())) years.pop_back();
  years.erase(years.begin(), std::ranges::find_if(years, has_data));

  std::vector<std::string> empty;
  for (const SeasonScene& year : years) {
    if (!has_data(year)) empty.push_back(std::to_string(year.season.year()));
  }
  if (empty.empty()) return;
  warnings.add("{} no data, so the classes there follow from the years before and after: {:.300}",
               counted(empty.size(), "year has", "years have"), join(empty));
}

std::optional<int> year_of_training(const SceneRecipe& trained) {
  const std::optional<Date> start = parse_date_range(trained.from, trained.to).from;
  return start ? std::optional(static_cast<int>(start->year())) : std::nullopt;
}

bool is_same_grid(const Grid& first, const Grid& second) {
  return first.window() == second.window() && first.transform == second.transform && first.crs == second.crs;
}

using SeasonOpener = std::function<OpenScene(const Season&, const std::optional<Grid>&)>;

/// Opens again those that are not on the grid that covers them all.
void bring_to_one_grid(std::vector<SeasonScene>& years, const SeasonOpener& open, Warnings& warnings) {
  std::vector<RasterInfo> extents;
  for (const SeasonScene& year : years) {
    if (year.scene) extents.push_back(year.scene->info());
  }
  const auto is_on_first_grid = [&](const RasterInfo& extent) { return is_same_grid(extent.grid, extents[0].grid); };
  if (std::ranges::all_of(extents, is_on_first_grid)) return;
  const Grid grid = io::common_grid(extents, {}, warnings);
  for (SeasonScene& year : years) {
    if (year.scene && !is_same_grid(year.scene->info().grid, grid)) year.scene = open(year.season, grid);
  }
}

}  // namespace

std::vector<SeasonScene> open_years(Job& job, SceneSpec spec, const Model& model, const std::string& model_name) {
  const auto kept = model.preparation ? std::make_unique<const Kept>(model) : nullptr;
  const SceneRecipe trained = kept ? kept->recipe : SceneRecipe();
  if (spec.recipe.period.empty()) spec.recipe.period = trained.period.empty() ? "all" : trained.period;
  const std::vector<Date> dates = acquisition_dates(job, complete(job, spec, kept.get(), model_name));
  if (dates.empty())
    throw InputError(
        "not every scene has a date in its metadata or its name, and a history needs one; put it in the name, as "
        "20180314");

  std::vector<Season> seasons = seasons_asked_for(spec.recipe, trained, dates);
  if (!job.allowed().gaps) leave_out_gappy_seasons(seasons, model, job.warnings());

  spec.opened_together = static_cast<int>(std::ranges::count_if(seasons, &Season::full_periods));
  const auto open = [&](const Season& season, const std::optional<Grid>& grid) {
    spec.recipe.from = date_text(season.calendar.from);
    spec.recipe.to = date_text(season.calendar.to);
    spec.grid = grid;
    return open_scene_for(job, spec, model, model_name);
  };
  std::vector<SeasonScene> years;
  for (const Season& season : seasons) {
    SeasonScene& year = years.emplace_back(SeasonScene{season});
    if (season.full_periods() > 0) year.scene = open(season, std::nullopt);
  }
  bring_to_one_grid(years, open, job.warnings());
  if (!job.allowed().range) leave_out_unlike_instruments(years, model, year_of_training(trained), job.warnings());
  trim_years(years, job.warnings());
  if (years.size() < 2) {
    throw InputError("a history takes two years or more, and the acquisitions from {} give {} the data of {}",
                     DaySpan{dates.front(), dates.back()}.text(), model_name, counted(years.size(), "year"));
  }
  return years;
}

}  // namespace geo::jobs
