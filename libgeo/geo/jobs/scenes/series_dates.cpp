// The part of `Series` that finds its acquisitions and their periods.

#include <set>

#include "geo/core/limits.hpp"
#include "geo/io/products/metadata.hpp"
#include "geo/io/raster/mask_codes.hpp"
#include "geo/io/text_file.hpp"
#include "geo/jobs/scenes/damage.hpp"
#include "geo/jobs/scenes/series.hpp"

namespace geo::jobs {
namespace {

/// `--from` and `--to`, either of which may be open.
struct DateRange {
  std::optional<Date> from;
  std::optional<Date> to;

  explicit DateRange(const SceneRecipe& recipe) {
    if (!recipe.from.empty()) from = parse_limit(recipe.from, false);
    if (!recipe.to.empty()) to = parse_limit(recipe.to, true);
    if (from && to && *from > *to) throw UsageError("--from {} is after --to {}", recipe.from, recipe.to);
  }
  bool holds(Date date) const { return date >= from.value_or(date) && date <= to.value_or(date); }
};

Calendar own_calendar(PeriodLength length, const DateRange& range, const std::vector<Date>& dates) {
  Calendar calendar{length, range.from.value_or(dates.front()), range.to.value_or(dates.back())};
  if (!range.from) calendar.from = calendar.first_day(0);
  if (!range.to) calendar.to = calendar.last_day(calendar.count() - 1);
  return calendar;
}

bool starts_in_season(const Calendar& trained, Date day) {
  const bool has_same_date = day.month() == trained.from.month() && day.day() == trained.from.day();
  return has_same_date || day == trained.in_year(day.year()).from;
}

/// Whether `--from` says where a model's periods start. Otherwise they keep their time of year, and the range only
/// says which acquisitions count, as `--from 2024` does.
bool moves_periods(const Calendar& trained, const DateRange& range) {
  if (!range.from) return false;
  const Date from = *range.from;
  if (starts_in_season(trained, from)) return true;
  if (!range.to) return from != from.year() / std::chrono::January / 1;
  const Calendar season = trained.in_year(from.year());
  const bool holds_whole_season = range.holds(season.from) && range.holds(season.to);
  return !holds_whole_season && trained.starting(from).period_of(*range.to) == trained.count() - 1;
}

/// A range of dates that was asked for must not lose a part in silence, unless that part is out of season.
void check_range_is_used(const Calendar& calendar, const DateRange& range, const std::vector<Date>& dates) {
  if (!range.from || !range.to) return;
  for (const Date date : dates) {
    const auto is_in_season_of = [&](std::chrono::year year) { return calendar.in_year(year).holds(date); };
    if (calendar.holds(date)) continue;
    if (!is_in_season_of(date.year()) && !is_in_season_of(--date.year())) continue;
    throw InputError("--from and --to take in {}, and the model's periods are only from {} to {}; give --to {}",
                     date_text(date), date_text(calendar.from), date_text(calendar.to), date_text(calendar.to));
  }
}

/// A list among the scenes stands for its lines, which is how `batch` is given a series.
std::vector<std::string> with_lists_read(Job& job, const std::vector<std::string>& inputs) {
  std::vector<std::string> all;
  for (const std::string& input : inputs) {
    const bool is_list = ending_of(input) == ".txt" && !io::landsat_metadata_prefix(input);
    std::ranges::copy(is_list ? io::read_paths(input, job.encoding()) : std::vector{input}, std::back_inserter(all));
  }
  job.add_inputs(all);
  return all;
}

}  // namespace

Series::Series(Job& job, SceneSpec spec, const Preparation* kept) : spec_(std::move(spec)) {
  std::optional<io::MaskFiles> masks;
  spec_.files = with_lists_read(job, spec_.files);
  if (const MaskSpec mask = spec_.own_mask(); io::MaskFiles::is_pattern(mask.path)) {
    spec_.files = masks.emplace(mask.path).others(spec_.files);
    if (spec_.files.empty()) throw UsageError("--mask {} matches the scenes themselves", mask.path);
  }
  find_members(job, kept, masks ? &*masks : nullptr);
  if (period_count() > limits::bands) {
    throw UsageError(
        "--period {} from {} to {} makes {} periods, and the limit is {} features; take longer periods, or --from and "
        "--to",
        spec_.recipe.period, date_text(calendar_.value().from), date_text(calendar_.value().to),
        with_commas(static_cast<double>(period_count())), with_commas(limits::bands));
  }
  for (Member& member : members_) {
    if (masks) member.acquisition.set_aside(member.mask = masks->of(member.acquisition));
  }
  io::check_masks_of_series(this->masks(), spec_.own_mask());
}

void Series::find_members(Job& job, const Preparation* kept, const io::MaskFiles* masks) {
  const PeriodLength length = parse_period(spec_.recipe.period);
  const DateRange asked(spec_.recipe);
  DateRange range = asked;
  bool year_is_open = true;
  if (kept && !kept->recipe.from.empty()) {
    const DateRange then(kept->recipe);
    const Calendar trained{length, then.from.value(), then.to.value_or(*then.from)};
    calendar_ = trained;
    if (moves_periods(trained, range)) {
      calendar_ = trained.starting(*range.from);
      year_is_open = false;
    } else if (range.from && !range.to) {
      calendar_ = trained.in_year(range.from->year());
      year_is_open = false;
    }
    if (!starts_in_season(trained, calendar_->from)) {
      job.warnings().add("the periods start on {}, which is another time of year than in training, {}",
                         date_text(calendar_->from), kept->recipe.from);
    }
    if (range.from && !range.to) range.to = calendar_->to;
  }
  std::vector<io::Acquisition> found = io::find_acquisitions(
      spec_.files, job.not_bands(), [&](Date date) { return range.holds(date); }, job.allowed().damaged);
  if (job.allowed().damaged) left_out_ = leave_out_damaged(job, found, spec_, masks, kept);

  std::vector<Date> dates;
  if (calendar_ || range.from || range.to || !length.is_all()) {
    for (const io::Acquisition& own : found) {
      if (!own.date) {
        throw InputError(
            "{} has no date in its metadata or its name, and the periods need one; put it in its name, as "
            "20180314 or 2018-03-14",
            own.name);
      }
      if (range.holds(*own.date)) dates.push_back(*own.date);
    }
    if (!calendar_ && !dates.empty()) {
      calendar_ = own_calendar(length, range, dates);
    } else if (year_is_open && !dates.empty()) {
      calendar_ = calendar_->in_best_year(dates);
    }
    if (calendar_) check_range_is_used(*calendar_, asked, dates);
  }
  const std::optional<Date> earliest = found.front().date;
  const std::optional<Date> latest = found.back().date;
  for (io::Acquisition& own : found) {
    if (!own.deliveries.empty() && (!calendar_ || calendar_->holds(own.date.value())))
      members_.push_back({std::move(own)});
  }
  left_out_ += found.size() - members_.size();
  if (members_.empty()) {
    throw InputError(
        "the acquisitions are from {} to {}, and none is within {}", date_text(earliest.value()),
        date_text(latest.value()),
        calendar_ ? fmt::format("the periods, from {} to {}", date_text(calendar_->from), date_text(calendar_->to))
                  : "--from and --to");
  }
  if (calendar_ && members_.size() < dates.size()) {
    job.warnings().add("the model's periods are taken from {} to {}, which leaves out {}; --from chooses another year",
                       date_text(calendar_->from), date_text(calendar_->to),
                       counted(dates.size() - members_.size(), "acquisition"));
  }
}

void Series::record_dates(SceneRecipe& recipe) const {
  if (calendar_) std::tie(recipe.from, recipe.to) = std::pair(date_text(calendar_->from), date_text(calendar_->to));
}

int Series::period_of(const Member& member) const {
  return calendar_ ? calendar_->period_of(member.acquisition.date.value()) : 0;
}

void Series::check_empty_periods(Warnings& warnings) const {
  std::set<int> full;
  for (const Member& member : members_) {
    if (!member.footprint.empty()) full.insert(period_of(member));
  }
  if (!calendar_ || full.size() == period_count()) return;
  const auto span = [&](int first, int last) {
    return calendar_->name(first) + (first == last ? "" : " to " + calendar_->name(last));
  };
  if (spec_.recipe.fill == "none") {
    std::vector<std::string> empty;
    for (int period = 0; period < calendar_->count(); ++period) {
      if (!full.contains(period)) empty.push_back(calendar_->name(period));
    }
    const std::string cause = fmt::format("no acquisition falls in {:.300}, so with --fill none", join(empty));
    if (spec_.gaps == Gaps::keep) return warnings.add("{} those bands are nodata", cause);
    throw InputError("{} every pixel would be nodata", cause);
  }
  const auto warn = [&](int first, int last, int nearest) {
    if (first > last) return;
    warnings.add("no acquisition falls in {}, at the {} of the series, so the values there are copies of those of {}",
                 span(first, last), first == 0 ? "start" : "end", calendar_->name(nearest));
  };
  warn(0, *full.begin() - 1, *full.begin());
  warn(*full.rbegin() + 1, calendar_->count() - 1, *full.rbegin());
  std::vector<std::string> between;
  for (int period = *full.begin(); period < *full.rbegin(); ++period) {
    if (!full.contains(period)) between.push_back(calendar_->name(period));
  }
  if (!between.empty())
    warnings.add("no acquisition falls in {}, so the values there are interpolated: {:.200}",
                 counted(between.size(), "period"), join(between));
}

}  // namespace geo::jobs
