#include "geo/commands/parts.hpp"
#include "geo/io/output/vector_writer.hpp"
#include "geo/io/raster/grid_map.hpp"
#include "geo/io/vector/sample_design.hpp"
#include "geo/maps/accuracy/stratified_sample.hpp"
#include "geo/maps/accuracy/uncertain_sample.hpp"
#include "geo/report/text_table.hpp"

namespace geo::commands {
namespace {

/// A number for each class, as users type them: one for all, one for each in order of id, or as CLASS=N by id or name,
/// beside which a plain number is for the others.
using ByClass = Words;

struct SampleCommand final : Command {
  MapSpec map_spec;
  std::string output;
  ByClass per_class;
  std::optional<std::size_t> count;
  std::optional<double> target_error;
  ByClass expected_accuracy;
  bool blind = false;
  std::string uncertain;

  SampleCommand()
      : Command({"sample", "Accuracy", "Sample points to label",
                 "Draw a stratified random sample of a map, or its doubtful pixels, as points to label",
                 "landsift sample map.tif --per-class 50 -o points.gpkg"}) {
    add_map(options, map_spec.path);
    add_output(output, Kind::vector_output, "The points, as .gpkg, .shp, .geojson, .csv or another format of GDAL's");
    options.begin_group("The sample");
    options
        .add("per-class", per_class,
             "Draw this many points from each class; or a number for each, as 50,50,100 or as 50,Water=100")
        .is(Kind::integer)
        .range(1, 1e6)
        .by_class = true;
    options.add("count", count, "Draw this many in all, in proportion to the classes' sizes but at least two of each")
        .range(1, 1e6);
    options
        .add("target-error", target_error,
             "Draw enough for this standard error of the overall accuracy, such as 0.01; its 95% interval is ± 1.96 "
             "times that")
        .value("E")
        .range(0.0005, 0.5);
    options
        .add("expected-accuracy", expected_accuracy,
             fmt::format("The user's accuracy that {} reckons with; for each class as in {}", option("target-error"),
                         option("per-class")))
        .is(Kind::number)
        .value("A")
        .range(0.01, 0.99)
        .by_default("0.7")
        .needs({"target-error"})
        .by_class = true;
    options.add("blind", blind, "Leave out the map's class, so that it cannot sway whoever labels the points");
    const std::string complaint = fmt::format("goes with {}, and not with {}", option("count"), option("blind"));
    options
        .add("uncertain", uncertain,
             fmt::format("The map's confidence: draw {} doubtful pixels, spread apart and away from edges, to label "
                         "for training",
                         option("count")))
        .is(Kind::raster)
        .needs({"count"}, complaint)
        .excludes("blind", complaint);
    add_map_reading(options, map_spec);
    options.need_one_of(
        {"per-class", "count", "target-error"},
        fmt::format("give either {} or {}, or {}", option("per-class"), option("count"), option("target-error")));
  }

  Summary run(Job& job) const override;
};

/// The strata of a blind sample are numbered from here, so that nobody takes them for classes.
constexpr int first_blind_stratum = 1001;

/// `spelt` is the option, for messages.
std::map<ClassId, double> for_each_class(const ByClass& words, const Legend& classes, const std::string& spelt) {
  std::map<ClassId, double> numbers;
  std::vector<double> plain;
  for (const std::string& word : words) {
    const std::size_t equals = word.rfind('=');
    const double number = parse_number(trim(word.substr(equals + 1))).value();
    if (equals == std::string::npos) {
      plain.push_back(number);
      continue;
    }
    const std::string key = trim(word.substr(0, equals));
    const LandClass* meant = find_class(classes, key);
    if (!meant) throw UsageError("{} names '{}', but the map's classes are: {}", spelt, key, list_classes(classes));
    if (!numbers.emplace(meant->id, number).second) throw UsageError("{} names '{}' twice", spelt, key);
  }
  const bool in_order = numbers.empty() && plain.size() == classes.size();
  if (!in_order && (plain.size() > 1 || (plain.empty() && numbers.size() < classes.size()))) {
    throw UsageError("{} takes a number for each class, or one plain number for all that it does not name: {}", spelt,
                     list_classes(classes));
  }
  for (std::size_t i = 0; i < classes.size() && !plain.empty(); ++i)
    numbers.emplace(classes[i].id, plain[in_order ? i : 0]);
  return numbers;
}

Allocation allocate(Job& job, const SampleCommand& call, const Legend& classes, const Census& census) {
  if (call.count) return allocate_proportionally(census, *call.count);
  if (call.target_error) {
    return allocate_for_error(census, *call.target_error,
                              for_each_class(call.expected_accuracy, classes, option("expected-accuracy")));
  }
  Allocation allocation;
  for (const auto& [id, number] : for_each_class(call.per_class, classes, option("per-class"))) {
    const std::uint64_t pixels = census.of(id).pixels;
    allocation[id] = std::min<std::size_t>(static_cast<std::size_t>(number), pixels);
    if (static_cast<double>(pixels) < number)
      job.warnings().add("class {} has only {}, and all are drawn", classes.get(id).label(), counted(pixels, "pixel"));
  }
  return allocation;
}

/// The points, with the fields that every sample has, and more.
class SampleWriter {
 public:
  SampleWriter(const std::string& path, const Labels& map, bool blind, const std::vector<io::Column>& more)
      : map_(map), blind_(blind), writer_(path, columns(blind, more), io::Geometries::point, map.info().grid) {}

  void add(const LabelPoint& point, const std::vector<io::Record::Value>& more) {
    io::Record record{{point.col + 0.5, point.row + 0.5}};
    if (!blind_) record.values = {static_cast<double>(point.id), map_.legend().get(point.id).label()};
    record.values.emplace_back();
    record.values.insert(record.values.end(), more.begin(), more.end());
    writer_.add(std::move(record));
  }
  void finish() { writer_.finish(); }

 private:
  static std::vector<io::Column> columns(bool blind, const std::vector<io::Column>& more) {
    using enum io::Column::Type;
    std::vector<io::Column> all;
    if (!blind) all = {{io::design_field::map_class, integer}, {"map_name", text}};
    all.push_back({"reference", text});
    all.insert(all.end(), more.begin(), more.end());
    return all;
  }

  const Labels& map_;
  bool blind_;
  io::VectorWriter writer_;
};

Allocation write_stratified(Job& job, const SampleCommand& call, const Labels& map, const Census& census,
                            const std::string& path) {
  Allocation allocation = allocate(job, call, classes_in(census, map), census);
  using enum io::Column::Type;
  namespace field = io::design_field;
  // Not all formats have integers of 64 bits.
  const io::Column::Type count = census.pixels() > std::numeric_limits<std::int32_t>::max() ? real : integer;
  SampleWriter writer(path, map, call.blind,
                      {{field::stratum, integer}, {field::stratum_pixels, count}, {field::stratum_hectares, real}});
  std::map<ClassId, int> blind_strata;  // in the order in which the shuffled points bring them up
  const std::uint64_t seed = seed_for_map(map, job.seed(), job.budget());
  for (const LabelPoint& point : draw_sample(map, allocation, seed, job.budget())) {
    const int code = blind_strata.emplace(point.id, first_blind_stratum + std::ssize(blind_strata)).first->second;
    const Cover cover = census.of(point.id);
    writer.add(point, {static_cast<double>(call.blind ? code : point.id), static_cast<double>(cover.pixels),
                       census.knows_areas() ? io::Record::Value(cover.hectares) : io::Record::Value()});
  }
  writer.finish();
  return allocation;
}

std::vector<UncertainPoint> draw_doubtful(Job& job, const SampleCommand& call, const Labels& map,
                                          const Census& census) {
  const auto confidence = open_image(job, {call.uncertain});
  const RasterInfo& info = confidence->info();
  if (info.bands.size() > 1 || confidence->has_legend()) {
    throw InputError("{} has {}; {} takes what classify {} writes", info.name,
                     info.bands.size() > 1 ? counted(info.bands.size(), "band") : "classes", option("uncertain"),
                     option("confidence"));
  }
  const auto shift = io::GridMap(map.info(), info, job.warnings()).shift();
  if (!shift || shift->cols != 0 || shift->rows != 0 || info.grid.window() != map.info().grid.window())
    throw InputError("{} is not on the grid of {}; give the confidence of that very map", info.name, map.info().name);
  const std::uint64_t seed = seed_for_map(map, job.seed(), job.budget());
  auto points = draw_uncertain(map, *confidence, *call.count, census.pixels(), seed, job.budget());
  if (points.empty()) throw InputError("{} is nodata wherever {} has a class", info.name, map.info().name);
  for (const UncertainPoint& point : points) {
    constexpr float rounding = 1e-3F;
    if (point.confidence < 0 || point.confidence > 1 + rounding)
      throw InputError("{} holds {}, and a confidence runs from 0 to 1", info.name, point.confidence);
  }
  return points;
}

Allocation write_uncertain(Job& job, const SampleCommand& call, const Labels& map, const Census& census,
                           const std::string& path) {
  const std::vector<UncertainPoint> points = draw_doubtful(job, call, map, census);
  using enum io::Column::Type;
  SampleWriter writer(path, map, false, {{"confidence", real}, {io::design_field::sampling, text}});
  Allocation allocation = allocate_equally(census, 0);
  for (const auto& [point, confidence] : points) {
    writer.add(point, {static_cast<double>(confidence), io::uncertain_sampling});
    ++allocation[point.id];
  }
  writer.finish();
  return allocation;
}

Summary SampleCommand::run(Job& job) const {
  io::check_vector_format(output);
  const std::string staged = job.stage(output);
  const auto map = map_spec.open(job);
  const Census census = census_of(job, *map, map_spec.legend);
  const auto write = uncertain.empty() ? write_stratified : write_uncertain;

  Summary summary{{{"output", output}, {"count", 0}}};
  TextRows rows{{"id", "class", "pixels", "points"}};
  std::size_t points = 0;
  for (const auto& [id, drawn] : write(job, *this, *map, census, staged)) {
    const LandClass land_class = map->legend().get(id);
    const std::uint64_t pixels = census.of(id).pixels;
    summary.json["classes"].push_back(
        {{"id", id}, {"name", land_class.label()}, {"pixels", pixels}, {"points", drawn}});
    rows.push_back(
        {std::to_string(id), land_class.name, with_commas(static_cast<double>(pixels)), std::to_string(drawn)});
    points += drawn;
  }
  if (points < count) {
    job.warnings().add("the map has only {}{}, and all are drawn", counted(points, "pixel"),
                       points < census.pixels() ? " that have a confidence and lie apart" : "");
  }
  summary.json["count"] = points;
  const std::string next =
      uncertain.empty()
          ? fmt::format("run\n  landsift assess {} --reference {} --area-adjusted", map_spec.path, output)
          : "add them to the training labels.\nThey are no probability sample, so they cannot tell the map's accuracy.";
  summary.text = fmt::format("{}\nWrote {} to {}. Fill in each one's 'reference' with a class's id or name, then {}\n",
                             align_columns(rows, 2), counted(points, "point"), output, next);
  return summary;
}

}  // namespace

std::unique_ptr<Command> make_sample() { return std::make_unique<SampleCommand>(); }

}  // namespace geo::commands
