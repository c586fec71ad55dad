#include <filesystem>
#include <regex>

#include "geo/commands/parts.hpp"
#include "geo/io/output/class_map.hpp"
#include "geo/io/text_file.hpp"
#include "geo/jobs/history/history_pass.hpp"
#include "geo/learn/file/model_file.hpp"
#include "geo/report/history_report.hpp"

namespace geo::commands {
namespace {

struct HistoryCommand final : Command {
  SceneSpec scene;
  std::string model;
  std::string out_dir;
  double persistence = 0;
  Words never;
  std::string legend;
  std::optional<SearchKind> search;
  Words reports;
  io::RasterFormat format;

  HistoryCommand()
      : Command({"history", "Classify", "Map many years",
                 "Map each year of a long series, without the flicker of single maps, and date the changes",
                 "landsift history scenes --model landcover.model --out-dir years --report history.html"}) {
    add_scene(options, scene).help = "The files or folders of all the years' dates, in any form that a series may have";
    add_model(options, model).required();
    options.add("out-dir", out_dir, "Where a map for each year, changed.tif and history.csv go")
        .is(Kind::folder_output)
        .value("DIR")
        .required();
    options.begin_group("Change");
    options.add("persistence", persistence, "The chance that a class stays from one year to the next")
        .with_varying_default()
        .value("P")
        .range(0.01, 1)
        .by_default("0.95")
        .essential();
    options.add("never", never, "Changes that cannot happen, by the classes' names or ids, such as Built:Forest")
        .value("FROM:TO")
        .takes(Arity::repeated)
        .essential();
    add_scene_reading(options, scene);
    options["from"].help = "The first year to map; a model without periods also takes the day on which years start";
    options["to"].help = "The last day on which a year may start";
    options.begin_group("Further outputs");
    add_report(options, reports);
    add_legend(options, legend);
    add_search(options, search);
    add_format(options, format);
  }

  Summary run(Job& job) const override;
};

/// A class's name may have a colon too.
std::pair<std::size_t, std::size_t> parse_change(const std::string& text, const Legend& classes) {
  for (std::size_t colon = text.find(':'); colon != std::string::npos; colon = text.find(':', colon + 1)) {
    const LandClass* from = find_class(classes, trim(text.substr(0, colon)));
    const LandClass* to = find_class(classes, trim(text.substr(colon + 1)));
    if (from && to && from != to) return {classes.index_of(from->id), classes.index_of(to->id)};
  }
  throw UsageError("{} takes two different classes as FROM:TO, not '{}'; the model's are: {}", option("never"), text,
                   list_classes(classes));
}

HistoryRules rules_for(const HistoryCommand& call, const Model& model) {
  if (!method_of(model.recipe).about.probabilities) {
    throw UsageError("{} gives no probabilities, which a history weighs; train with another {}, such as random-forest",
                     model.recipe.method, option("method"));
  }
  if (model.legend.size() < 2 || model.legend.size() > HistoryRules::most_classes)
    throw InputError("{} has {}, and a history takes from 2 to {}", call.model,
                     counted(model.legend.size(), "class", "classes"), HistoryRules::most_classes);
  HistoryRules rules{model.legend, call.persistence};
  for (const std::string& text : call.never) rules.never.insert(parse_change(text, model.legend));
  return rules;
}

/// The maps that an earlier history has left in the folder.
std::set<std::string> earlier_maps(const std::string& folder) {
  static const std::regex name(R"((\d{4}|changed)\.tif)");
  std::set<std::string> paths;
  std::error_code missing;
  for (const auto& file : std::filesystem::directory_iterator(folder, missing)) {
    const std::string path = file.path().string();
    if (std::regex_match(file.path().filename().string(), name) && io::command_that_wrote(path) == "history")
      paths.insert(path);
  }
  return paths;
}

class HistoryJob {
 public:
  HistoryJob(Job& job, const HistoryCommand& call)
      : job_(job),
        call_(call),
        model_(adjusted(load_classifier(call.model), job.legend(call.legend), {.sets_majority_aside = true})),
        rules_(rules_for(call, model_)) {
    call.format.check(true);
    check_legend(job, call.legend, model_.legend);
  }

  Summary run() {
    job_.make_folder(call_.out_dir);
    const Reports reports(job_, call_.reports);
    const std::string table = job_.stage(in_folder("history.csv"));
    const std::set<std::string> earlier = earlier_maps(call_.out_dir);
    for (const std::string& path : earlier) job_.set_aside(path);
    years_ = open_years(job_, call_.scene, model_, call_.model);
    for (const SeasonScene& year : years_) rules_.years.push_back(year.season.year());
    check_change_can_show();
    check_all_replaced(earlier, open_maps());
    if (reports.want_pictures()) thumbnails_.assign(3, Thumbnail(grid().window(), page_picture_side));

    const std::size_t held_bytes = maps_.size() * call_.format.scratch_bytes(sizeof(ClassId)) +
                                   thumbnails_.size() * picture_bytes(grid().window(), page_picture_side);
    const std::string device =
        map_history(job_, model_, years_, rules_, call_.search, {held_bytes, [&](Tile& tile) { write(tile); }});
    const auto history = std::make_shared<const History>(finish());
    io::write_file(table, [&](std::ostream& file) { write_csv(*history, file); });
    reports.write(history, {{"History of land cover", settings_with(job_, model_)},
                            thumbnails_.empty() ? MapFigure() : figure()});

    Summary summary{{{"output", call_.out_dir}, {"device", device}}};
    summarise_recipe(summary, model_);
    summary.json.update(report_json(history, summary.lists));
    summary.text += '\n' + report_text(*history) + '\n';
    summary.end_with(call_.out_dir, counted(years_.size(), "year"));
    summary.device = device;
    return summary;
  }

 private:
  std::string in_folder(const std::string& name) const {
    return (std::filesystem::path(call_.out_dir) / name).string();
  }
  const Grid& grid() const { return years_[0].scene->info().grid; }
  std::string all_dates() const {
    return DaySpan{years_.front().season.calendar.from, years_.back().season.calendar.to}.text();
  }

  /// Or else it would report no change, whatever has happened. A user who gives the persistence may want just that.
  void check_change_can_show() const {
    const auto with_data =
        std::ranges::count_if(years_, [](const SeasonScene& year) { return year.scene.has_value(); });
    if (static_cast<double>(with_data) >= 2 * rules_.seasons_to_show_change()) return;
    const std::string cause =
        fmt::format("with {} and {}, no change can show in {}", option("persistence", rules_.persistence),
                    counted(rules_.classes.size(), "class", "classes"), counted(with_data, "year"));
    if (call_.options.is_given("persistence")) return job_.warnings().add("{}", cause);
    throw InputError("{}; give a lower one, or compare two maps with landsift change", cause);
  }

  /// Maps of two histories in one folder would pass for one.
  void check_all_replaced(std::set<std::string> earlier, const std::vector<std::string>& written) const {
    for (const std::string& path : written) earlier.erase(path);
    if (earlier.empty()) return;
    throw UsageError("{} has maps of other years from an earlier history; delete them or choose another {}: {:.300}",
                     call_.out_dir, option("out-dir"), join({earlier.begin(), earlier.end()}));
  }

  /// One for each year, and then that of the changes. Returns their paths.
  std::vector<std::string> open_maps() {
    const std::vector<Band> bands = rules_.bands();
    io::Metadata metadata = to_metadata(settings_with_checksum(job_, model_));
    std::vector<std::string> paths;
    for (std::size_t band = 0; band < bands.size(); ++band) {
      const bool is_year = band < years_.size();
      paths.push_back(in_folder(is_year ? fmt::format("{}.tif", rules_.years[band]) : "changed.tif"));
      metadata[io::scene_date_key] = is_year ? years_[band].season.days().text() : all_dates();
      const io::RasterLayout layout{
          grid(), grid().window(), {bands[band]}, metadata, is_year ? model_.legend : rules_.change_legend()};
      maps_.emplace_back(job_.stage(paths.back(), Job::OutputKind::class_map), layout, call_.format,
                         is_year ? model_.training_marks : TrainingMarks());
    }
    return paths;
  }

  void write(Tile& tile) {
    changes_.add(tile, maps_[0].census().areas());
    std::vector<Plane> planes = std::exchange(tile.bands, {});
    const std::array shown{std::size_t{0}, years_.size() - 1, years_.size()};
    for (std::size_t band = 0; band < planes.size(); ++band) {
      tile.bands.clear();
      tile.bands.push_back(std::move(planes[band]));
      maps_[band].write(tile);
      for (std::size_t panel = 0; panel < thumbnails_.size(); ++panel) {
        if (shown[panel] == band) thumbnails_[panel].add(tile);
      }
    }
  }

  History finish() {
    const Census& of_first = maps_[0].census();
    if (of_first.pixels() == 0) throw InputError("every pixel is nodata or masked in every year");
    const std::vector<std::string> warnings = job_.warnings_to_write();
    for (io::ClassMapWriter& map : maps_) map.finish(warnings);
    History history{model_.legend, of_first.knows_areas(), {}, changes_};
    for (std::size_t index = 0; const auto& [season, scene] : years_)
      history.years.push_back({season.year(), season.calendar.from, season.calendar.to, scene.has_value(),
                               maps_[index++].census().classes()});
    return history;
  }

  MapFigure figure() const {
    const Ramp of_years{.low = 1.0 * rules_.years[1], .high = 1.0 * rules_.years.back(), .is_of_years = true};
    return {.grid = grid(),
            .scene_date = all_dates(),
            .classes = model_.legend,
            .census = maps_[0].census(),
            .panels = {{std::to_string(rules_.years.front()), thumbnails_[0].paint(model_.legend)},
                       {std::to_string(rules_.years.back()), thumbnails_[1].paint(model_.legend)},
                       {"The first year of the last class",
                        thumbnails_[2].paint(rules_.change_legend()),
                        {{rules_.change_legend()[0].shade(), "no change"}},
                        of_years}}};
  }

  Job& job_;
  const HistoryCommand& call_;
  Model model_;
  HistoryRules rules_;
  std::vector<SeasonScene> years_;
  std::deque<io::ClassMapWriter> maps_;
  std::vector<Thumbnail> thumbnails_;  // of the first year, the last and the changes, if there is a page
  HistoryChanges changes_;
};

Summary HistoryCommand::run(Job& job) const { return HistoryJob(job, *this).run(); }

}  // namespace

std::unique_ptr<Command> make_history() { return std::make_unique<HistoryCommand>(); }

}  // namespace geo::commands
