#include "geo/jobs/training/label_seasons.hpp"

#include "geo/io/vector/label_dates.hpp"

namespace geo::jobs {
namespace {

using namespace std::chrono;

class SeasonPlanner {
 public:
  /// `dates` are those of all the acquisitions, in order.
  SeasonPlanner(Job& job, const SceneSpec& spec, std::vector<Date> dates, std::optional<YearOfSeason> year_of_season,
                LabelSeasons& plan)
      : job_(job),
        spec_(spec),
        asked_(parse_date_range(spec.recipe.from, spec.recipe.to)),
        dates_(std::move(dates)),
        year_of_season_(year_of_season),
        plan_(plan),
        name_(plan.layers->front().name) {
    for (const io::FeatureTable& layer : *plan.layers) {
      for (const io::Feature& feature : layer.features) ++counts_[feature.dates];
    }
    for (const auto& [days, count] : counts_) {
      if (days) labels_.insert(*days);
    }
  }

  void plan() {
    std::vector<Date> asked_for;
    std::ranges::copy_if(dates_, std::back_inserter(asked_for), [&](Date date) { return asked_.holds(date); });
    if (asked_for.empty()) return;  // opening the series will say so
    acquired_ = {asked_for.front(), asked_for.back()};
    if (is_one_stretch()) {
      plan_one_stretch();
    } else {
      plan_years();
    }
    report_left_out();
  }

 private:
  /// Whether the series is meant as it is given, and not year by year.
  bool is_one_stretch() const {
    if (asked_.from && asked_.to) return !DaySpan{*asked_.from, *asked_.to}.is_within_a_year();
    if (!asked_.from && !asked_.to && acquired_.is_within_a_year()) return true;
    const auto holds_throughout = [&](const DaySpan& label) {
      return !label.is_within_a_year() && 10 * label.shared_with(acquired_).length() >= 9 * acquired_.length();
    };
    return std::ranges::all_of(labels_, holds_throughout);
  }

  /// The labels of each of `seasons`.
  std::vector<std::set<std::optional<DaySpan>>> assign(const std::vector<DaySpan>& seasons) const {
    const auto places = assign_seasons({name_, labels_, year_of_season_}, seasons, job_.warnings());
    if (places.empty()) {
      throw InputError(
          "no label of {} holds in a season that has acquisitions: they hold {} and the like, and the acquisitions are "
          "from {}; if they hold throughout, give {}",
          name_, labels_.begin()->text(), DaySpan{dates_.front(), dates_.back()}.text(), option("label-dates", "none"));
    }
    std::vector<std::set<std::optional<DaySpan>>> labels(seasons.size());
    for (const auto& [label, place] : places) labels[place].insert(label);
    return labels;
  }

  void plan_one_stretch() {
    const std::set<std::optional<DaySpan>> labels = assign({acquired_})[0];
    const DaySpan early = *std::ranges::min(labels, {}, [](const auto& label) { return label->last; });
    const DaySpan late = *std::ranges::max(labels, {}, [](const auto& label) { return label->first; });
    if (late.first >= early.last && late.first - early.first >= days(365)) {
      throw InputError(
          "{} has labels of several seasons, such as {} and {}, and the series is one stretch from {}; let {} and {} "
          "span one season or, if the labels hold throughout, give {}",
          name_, early.text(), late.text(), acquired_.text(), option("from"), option("to"),
          option("label-dates", "none"));
    }
    plan_.seasons = {{std::to_string(static_cast<int>(Date(acquired_.first).year())), spec_, labels}};
  }

  Date start_of_season() const {
    if (asked_.from) return *asked_.from;
    // A label far from the acquisitions may be mistyped, and must not shift the seasons of the others.
    const auto tells_start = [&](const DaySpan& label) {
      const bool is_acquired = label.shared_with({dates_.front(), dates_.back()}).length() > days(0);
      return is_acquired && !label.is_visit() && label.first != DaySpan::long_before;
    };
    const auto earliest = std::ranges::find_if(labels_, tells_start);
    if (earliest == labels_.end()) {
      throw InputError(
          "the dates of {}, such as {}, do not tell when a season starts among the acquisitions from {}; "
          "give {} or, if the labels hold throughout, {}",
          name_, labels_.begin()->text(), acquired_.text(), option("from"), option("label-dates", "none"));
    }
    const Date start = earliest->first;
    if (!asked_.to) return start;
    const Date in_last_year = sys_days(asked_.to->year() / start.month() / start.day());
    return in_last_year <= *asked_.to ? in_last_year : Date(sys_days(in_last_year - years(1)));
  }

  SceneSpec spec_of(const Season& season) const {
    SceneSpec spec = spec_;
    spec.recipe.from = date_text(season.calendar.from);
    spec.recipe.to = date_text(season.calendar.to);
    return spec;
  }

  void plan_years() {
    const Date start = start_of_season();
    const Calendar calendar{parse_period(spec_.recipe.period), start, asked_.to.value_or(end_of_year_from(start))};
    const auto is_asked_for = [&](const Season& season) {
      return (asked_.from || asked_.to) && season.calendar.from == start;
    };
    std::vector<Season> seasons = seasons_like(calendar, dates_);
    std::erase_if(seasons, [](const Season& season) { return season.full_periods() == 0; });
    std::ranges::sort(seasons, std::greater(), [&](const Season& season) {
      return std::tuple(is_asked_for(season), season.full_periods(), season.year());
    });
    std::vector<DaySpan> spans(seasons.size());
    std::ranges::transform(seasons, spans.begin(), &Season::days);
    const auto labels = assign(spans);

    const Season* first = nullptr;
    for (std::size_t place = 0; place < seasons.size(); ++place) {
      const Season& season = seasons[place];
      if (labels[place].empty()) continue;
      if (!first) first = &season;
      if (!job_.allowed().gaps && lacks_too_many_periods(first->has_acquisitions, season.has_acquisitions)) {
        too_empty_.insert(labels[place].begin(), labels[place].end());
      } else {
        plan_.seasons.push_back({std::to_string(season.year()), spec_of(season), labels[place]});
      }
    }
    choose_map(calendar, *first, is_asked_for(*first));
  }

  /// `first` is the first of the labelled seasons.
  void choose_map(const Calendar& calendar, const Season& first, bool is_asked_for) {
    const bool has_range = asked_.from || asked_.to;
    if (has_range && !is_asked_for) {
      plan_.unlabelled = spec_of({calendar});
      std::set<std::string> names;
      for (const LabelledSeason& season : plan_.seasons) names.insert(season.name);
      plan_.remark_on_map = fmt::format("no label is of the season {}, so it is mapped by the labels of {:.200}",
                                        Season{calendar}.days().text(), join({names.begin(), names.end()}));
    } else if (first.days().shared_with(acquired_) != acquired_) {
      if (!has_range) {
        plan_.remark_on_map =
            fmt::format("the acquisitions span several seasons, and the map is of {}; {} chooses another",
                        first.days().text(), option("from"));
      }
    } else if (plan_.seasons.size() == 1) {
      plan_.seasons[0].scene = spec_;  // its periods then end with the acquisitions, as without dates
    }
  }

  void report_left_out() {
    const bool has_one_season = plan_.seasons.size() == 1;
    if (has_one_season) plan_.seasons[0].label_dates.insert(std::nullopt);
    std::map<std::string, std::pair<std::size_t, std::string>> by_cause;  // how many, and an example
    for (const auto& [days, count] : counts_) {
      const auto takes_it = [&label = days](const LabelledSeason& season) {
        return season.label_dates.contains(label);
      };
      if (std::ranges::any_of(plan_.seasons, takes_it)) continue;
      std::string cause = "no acquisitions in their season";
      if (!days) cause = "no date, among labels of several seasons";
      if (too_empty_.contains(days))
        cause =
            fmt::format("too many periods of their season are empty, unless {} fills them in", option("allow", "gaps"));
      by_cause[cause].first += count;
      if (days) by_cause[cause].second = fmt::format(" (such as {})", days->text());
    }
    for (const auto& [cause, labels] : by_cause)
      job_.warnings().add("{} of {} left out{}: {}", counted(labels.first, "label"), name_, labels.second, cause);
  }

  Job& job_;
  const SceneSpec& spec_;
  DateRange asked_;
  std::vector<Date> dates_;
  std::optional<YearOfSeason> year_of_season_;
  LabelSeasons& plan_;
  std::string name_;  // of the labels
  std::map<std::optional<DaySpan>, std::size_t> counts_;
  std::set<DaySpan> labels_;
  std::set<std::optional<DaySpan>> too_empty_;
  DaySpan acquired_;  // of the acquisitions that were asked for
};

}  // namespace

OpenScene open_labelled_scene(Job& job, const SceneSpec& spec, const LabelOptions& labels) {
  if (spec.recipe.period.empty() || !std::ranges::all_of(labels.paths, io::is_vector_file))
    return open_scene(job, spec);
  const io::LabelSpec reading = label_spec(job, labels);
  std::vector<io::FeatureTable> layers = io::read_layers(reading.file);
  bool has_dates = false;
  for (io::FeatureTable& layer : layers) {
    io::read_label_dates(layer, reading);
    has_dates |= std::ranges::any_of(layer.features, [](const io::Feature& label) { return label.dates.has_value(); });
  }
  const auto plan = std::make_shared<LabelSeasons>();
  plan->layers = std::make_shared<const std::vector<io::FeatureTable>>(std::move(layers));
  if (has_dates) {
    std::vector<Date> dates = acquisition_dates(job, complete(job, spec, nullptr, ""));
    SeasonPlanner(job, spec, std::move(dates), labels.year_of_season, *plan).plan();
  }

  OpenScene scene = open_scene(job, plan->seasons.empty() ? spec : plan->seasons[0].scene);
  scene.label_seasons = plan;
  return scene;
}

bool turn_to_mapped_season(Job& job, OpenScene& scene, const Model& model) {
  const std::shared_ptr<const LabelSeasons> plan = std::exchange(scene.label_seasons, nullptr);
  if (!plan) return true;
  if (!plan->remark_on_map.empty()) job.warnings().add("{}", plan->remark_on_map);
  if (!plan->unlabelled) return true;
  scene = open_scene_for(job, *plan->unlabelled, model, "the model");
  return false;
}

std::string season_name(const OpenScene& scene) {
  return !scene.label_seasons || scene.label_seasons->seasons.empty() ? "" : scene.label_seasons->seasons[0].name;
}

std::size_t season_count(const OpenScene& scene) {
  return scene.label_seasons ? std::max<std::size_t>(1, scene.label_seasons->seasons.size()) : 1;
}

io::LabelSpec season_label_spec(const Job& job, const LabelOptions& options, const std::string& group,
                                const OpenScene& scene, std::size_t season) {
  io::LabelSpec spec = label_spec(job, options);
  spec.group_field = group;
  if (!scene.label_seasons) return spec;
  spec.layers = scene.label_seasons->layers;
  if (season_name(scene).empty()) return spec;
  if (!options.background.empty()) {
    throw UsageError("{} cannot tell the season of unlabelled land; choose one season's labels with {}, and give {}",
                     option("background"), option("where"), option("label-dates", "none"));
  }
  spec.wanted_dates = scene.label_seasons->seasons[season].label_dates;
  if (casefold(group) == season_word) spec.group_field.clear();
  return spec;
}

}  // namespace geo::jobs
