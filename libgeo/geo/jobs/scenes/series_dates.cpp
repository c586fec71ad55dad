// The part of `Series` that finds its acquisitions and their periods.

#include <set>

#include "geo/catalogue/band_names.hpp"
#include "geo/core/limits.hpp"
#include "geo/io/products/metadata.hpp"
#include "geo/io/raster/mask_codes.hpp"
#include "geo/io/text_file.hpp"
#include "geo/jobs/scenes/damage.hpp"
#include "geo/jobs/scenes/kept_options.hpp"
#include "geo/jobs/scenes/series.hpp"

namespace geo::jobs {
namespace {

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
    throw InputError("{} and {} take in {}, and the model's periods are only from {} to {}; give {}", option("from"),
                     option("to"), date_text(date), date_text(calendar.from), date_text(calendar.to),
                     option("to", date_text(calendar.to)));
  }
}

/// Radar sees through clouds, so beside an optical sensor it needs no mask.
bool is_only_radar(const Delivery& delivery) {
  std::vector<std::string> names;
  for (const BandFile& file : delivery.files) {
    for (const BandFacts& band : file.bands) names.push_back(band.name);
    if (file.bands.size() < file.descriptions.size())
      names.insert(names.end(), file.descriptions.begin(), file.descriptions.end());
  }
  return !names.empty() &&
         std::ranges::all_of(names, [](const std::string& name) { return is_polarisation(casefold(name)); });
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

/// Makes the files of `spec` those of its scenes alone. Returns the acquisitions' masks, if a pattern names them.
std::optional<io::MaskFiles> set_masks_apart(Job& job, SceneSpec& spec) {
  spec.files = with_lists_read(job, spec.files);
  const std::string pattern = spec.own_mask().path;
  if (!io::MaskFiles::is_pattern(pattern)) return std::nullopt;
  io::MaskFiles masks(pattern);
  std::erase_if(spec.files, [&](const std::string& path) { return masks.contains(path); });
  if (spec.files.empty()) throw UsageError("{} matches the scenes themselves", option("mask", pattern));
  return masks;
}

io::SeriesInputs inputs_of_series(const Job& job, const SceneSpec& spec, const io::MaskFiles* masks, DateRange range) {
  io::SeriesInputs inputs{spec.files,
                          job.not_bands(),
                          masks,
                          {[range](Date date) { return range.holds(date); }, spec.dates},
                          job.allowed().damaged};
  if (!spec.dates.empty())
    inputs.slicing.dates = moments_in_lines(io::read_text(spec.dates, job.encoding()), spec.dates);
  inputs.slicing.encoding = job.encoding();
  inputs.slicing.keeps_composites = parse_period(spec.recipe.period).is_all();
  return inputs;
}

}  // namespace

std::vector<Date> acquisition_dates(Job& job, SceneSpec spec) {
  const std::optional<io::MaskFiles> masks = set_masks_apart(job, spec);
  Warnings repeated;
  std::vector<Date> dates;
  for (const Delivery& delivery :
       io::find_series(inputs_of_series(job, spec, masks ? &*masks : nullptr, {}), repeated)) {
    if (!delivery.time) return {};
    dates.push_back(delivery.time->date);
  }
  return dates;
}

Series::Series(Job& job, SceneSpec spec, const Kept* kept) : spec_(std::move(spec)) {
  const std::optional<io::MaskFiles> masks = set_masks_apart(job, spec_);
  find_deliveries(job, kept, masks ? &*masks : nullptr);
  if (period_count() > limits::bands) {
    throw UsageError(
        "{} from {} to {} makes {} periods, and the limit is {} features; take longer periods, or {} and {}",
        option("period", spec_.recipe.period), date_text(calendar_.value().from), date_text(calendar_.value().to),
        with_commas(static_cast<double>(period_count())), with_commas(limits::bands), option("from"), option("to"));
  }
  if (!masks) return;
  for (Delivery& delivery : deliveries_) {
    masks_.push_back(is_only_radar(delivery) && !std::ranges::all_of(deliveries_, is_only_radar) ? ""
                                                                                                 : masks->of(delivery));
    io::set_aside(delivery, masks_.back());
  }
  std::vector<std::string> files = masks_;
  std::erase(files, "");
  io::check_masks_of_series(files, spec_.own_mask());
}

/// In order. A delivery without a date is an `InputError`, and so is one of a whole month in periods of days.
std::vector<Date> Series::dates_in_range(const std::function<bool(Date)>& is_in_range) const {
  const bool counts_days = parse_period(spec_.recipe.period).days > 0;
  std::vector<Date> dates;
  for (const Delivery& delivery : deliveries_) {
    if (!delivery.time || (delivery.time->is_month && counts_days)) {
      throw InputError(
          "{} has no date in its metadata or its name, and the periods need one; put it in its name, as 20180314 or "
          "2018-03-14, or give {} if its bands are dates",
          delivery.name, option("dates"));
    }
    if (is_in_range(delivery.time->date)) dates.push_back(delivery.time->date);
  }
  return dates;
}

void Series::find_deliveries(Job& job, const Kept* kept, const io::MaskFiles* masks) {
  const PeriodLength length = parse_period(spec_.recipe.period);
  const DateRange asked = parse_date_range(spec_.recipe.from, spec_.recipe.to);
  DateRange range = asked;
  bool year_is_open = true;
  if (kept && !kept->recipe.from.empty()) {
    const DateRange then = parse_date_range(kept->recipe.from, kept->recipe.to);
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
  const io::SeriesInputs inputs = inputs_of_series(job, spec_, masks, range);
  cube_cache_ = inputs.slicing.cache;
  deliveries_ = io::find_series(inputs, job.warnings());
  const auto has_given_date = [](const Delivery& delivery) { return delivery.time.source() == Source::user; };
  if (!spec_.dates.empty() && std::ranges::none_of(deliveries_, has_given_date))
    throw UsageError("{} is for a file with a band for each date, and {} is none", option("dates"),
                     deliveries_[0].name);
  for (const Delivery& delivery : deliveries_) {
    if (!delivery.metadata.empty()) job.add_inputs({delivery.metadata});
  }
  if (job.allowed().damaged) left_out_ = leave_out_damaged(job, deliveries_, spec_, masks, kept);

  std::vector<Date> dates;
  if (calendar_ || range.from || range.to || !length.is_all()) {
    dates = dates_in_range(inputs.slicing.is_wanted);
    if (!calendar_ && !dates.empty()) {
      calendar_ = own_calendar(length, range, dates);
    } else if (year_is_open && !dates.empty()) {
      calendar_ = calendar_->in_best_year(dates);
    }
    if (calendar_) check_range_is_used(*calendar_, asked, dates);
  }
  const std::optional<Date> earliest = deliveries_.front().date();
  const std::optional<Date> latest = deliveries_.back().date();
  left_out_ += std::erase_if(deliveries_, [&](const Delivery& delivery) {
    return delivery.files.empty() || (calendar_ && !calendar_->holds(delivery.time->date));
  });
  if (deliveries_.empty()) {
    throw InputError(
        "the acquisitions are from {} to {}, and none is within {}", date_text(earliest.value()),
        date_text(latest.value()),
        calendar_ ? fmt::format("the periods, from {} to {}", date_text(calendar_->from), date_text(calendar_->to))
                  : fmt::format("{} and {}", option("from"), option("to")));
  }
  if (calendar_ && deliveries_.size() < dates.size()) {
    job.warnings().add("the model's periods are taken from {} to {}, which leaves out {}; {} chooses another year",
                       date_text(calendar_->from), date_text(calendar_->to),
                       counted(dates.size() - deliveries_.size(), "acquisition"), option("from"));
  }
}

StepSettings Series::settings(std::size_t sensors) const {
  const SceneRecipe& recipe = spec_.recipe;
  StepSettings all{{"period", {recipe.period}}, {"statistic", recipe.statistics}, {"fill", {recipe.fill}}};
  const std::string from = calendar_ ? date_text(calendar_->from) : recipe.from;
  const std::string to = calendar_ ? date_text(calendar_->to) : recipe.to;
  if (!from.empty()) all["from"] = {from};
  if (!to.empty()) all["to"] = {to};
  // A period that lacks one sensor counts as empty.
  for (const SeriesSummary::Period& period : summary().periods) {
    std::set<int> present;
    for (const SeriesSummary::Acquisition& acquisition : period.acquisitions) present.insert(acquisition.sensor);
    all["acquisitions"].push_back(std::to_string(present.size() == sensors ? period.acquisitions.size() : 0));
  }
  return all;
}

int Series::period_of(const Member& member) const { return calendar_ ? calendar_->period_of(member.date.value()) : 0; }

/// `whose` follows the word "acquisition" in messages.
void Series::check_empty_periods(int sensor, const std::string& whose, Warnings& warnings) const {
  std::set<int> full;
  for (const Member& member : members_) {
    if (member.sensor == sensor) full.insert(period_of(member));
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
    const std::string cause =
        fmt::format("no acquisition{} falls in {:.300}, so with {}", whose, join(empty), option("fill", "none"));
    if (spec_.gaps == Gaps::keep) return warnings.add("{} those bands are nodata", cause);
    throw InputError("{} every pixel would be nodata", cause);
  }
  const auto warn = [&](int first, int last, int nearest) {
    if (first > last) return;
    warnings.add("no acquisition{} falls in {}, at the {} of the series, so the values there are copies of those of {}",
                 whose, span(first, last), first == 0 ? "start" : "end", calendar_->name(nearest));
  };
  warn(0, *full.begin() - 1, *full.begin());
  warn(*full.rbegin() + 1, calendar_->count() - 1, *full.rbegin());
  std::vector<std::string> between;
  for (int period = *full.begin(); period < *full.rbegin(); ++period) {
    if (!full.contains(period)) between.push_back(calendar_->name(period));
  }
  if (!between.empty())
    warnings.add("no acquisition{} falls in {}, so the values there are interpolated: {:.200}", whose,
                 counted(between.size(), "period"), join(between));
}

}  // namespace geo::jobs
