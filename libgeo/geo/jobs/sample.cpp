#include "geo/jobs/sample.hpp"

#include "geo/core/text.hpp"
#include "geo/io/output/vector_writer.hpp"
#include "geo/io/raster/grid_map.hpp"
#include "geo/io/vector/sample_design.hpp"
#include "geo/jobs/images/images.hpp"
#include "geo/maps/accuracy/stratified_sample.hpp"
#include "geo/maps/accuracy/uncertain_sample.hpp"

namespace geo::jobs {
namespace {

/// The strata of a blind sample are numbered from here, so that nobody takes them for classes.
constexpr int first_blind_stratum = 1001;

/// `option` is for messages.
std::map<ClassId, double> for_each_class(const ByClass& words, const Legend& classes, const char* option) {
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
    if (!meant) throw UsageError("{} names '{}', but the map's classes are: {}", option, key, list_classes(classes));
    if (!numbers.emplace(meant->id, number).second) throw UsageError("{} names '{}' twice", option, key);
  }
  const bool in_order = numbers.empty() && plain.size() == classes.size();
  if (!in_order && (plain.size() > 1 || (plain.empty() && numbers.size() < classes.size()))) {
    throw UsageError("{} takes a number for each class, or one plain number for all that it does not name: {}", option,
                     list_classes(classes));
  }
  for (std::size_t i = 0; i < classes.size() && !plain.empty(); ++i)
    numbers.emplace(classes[i].id, plain[in_order ? i : 0]);
  return numbers;
}

Allocation allocate(Job& job, const SampleMapOptions& options, const Legend& classes, const Census& census) {
  if (options.count) return allocate_proportionally(census, *options.count);
  if (options.target_error) {
    return allocate_for_error(census, *options.target_error,
                              for_each_class(options.expected_accuracy, classes, "--expected-accuracy"));
  }
  Allocation allocation;
  for (const auto& [id, number] : for_each_class(options.per_class, classes, "--per-class")) {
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

Allocation write_stratified(Job& job, const SampleMapOptions& options, const Labels& map, const Census& census,
                            const std::string& path) {
  Allocation allocation = allocate(job, options, classes_in(census, map), census);
  using enum io::Column::Type;
  namespace field = io::design_field;
  // Not all formats have integers of 64 bits.
  const io::Column::Type count = census.pixels() > std::numeric_limits<std::int32_t>::max() ? real : integer;
  SampleWriter writer(path, map, options.blind,
                      {{field::stratum, integer}, {field::stratum_pixels, count}, {field::stratum_hectares, real}});
  std::map<ClassId, int> blind_strata;  // in the order in which the shuffled points bring them up
  const std::uint64_t seed = seed_for_map(map, job.seed(), job.budget());
  for (const LabelPoint& point : draw_sample(map, allocation, seed, job.budget())) {
    const int code = blind_strata.emplace(point.id, first_blind_stratum + std::ssize(blind_strata)).first->second;
    const Cover cover = census.of(point.id);
    writer.add(point, {static_cast<double>(options.blind ? code : point.id), static_cast<double>(cover.pixels),
                       census.knows_areas() ? io::Record::Value(cover.hectares) : io::Record::Value()});
  }
  writer.finish();
  return allocation;
}

std::vector<UncertainPoint> least_confident(Job& job, const SampleMapOptions& options, const Labels& map,
                                            const Census& census) {
  const auto confidence = open_image(job, {options.uncertain});
  const RasterInfo& info = confidence->info();
  if (info.bands.size() > 1 || confidence->has_legend()) {
    throw InputError("{} has {}; --uncertain takes what classify --confidence writes", info.name,
                     info.bands.size() > 1 ? counted(info.bands.size(), "band") : "classes");
  }
  const auto shift = io::GridMap(map.info(), info, job.warnings()).shift();
  if (!shift || shift->cols != 0 || shift->rows != 0 || info.grid.window() != map.info().grid.window())
    throw InputError("{} is not on the grid of {}; give the confidence of that very map", info.name, map.info().name);
  const std::uint64_t seed = seed_for_map(map, job.seed(), job.budget());
  auto points = draw_uncertain(map, *confidence, *options.count, census.pixels(), seed, job.budget());
  if (points.empty()) throw InputError("{} is nodata wherever {} has a class", info.name, map.info().name);
  return points;
}

Allocation write_uncertain(Job& job, const SampleMapOptions& options, const Labels& map, const Census& census,
                           const std::string& path) {
  const std::vector<UncertainPoint> points = least_confident(job, options, map, census);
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

SampleResult draw_points(Job& job, const SampleMapOptions& options) {
  io::check_vector_format(options.output);
  const std::string staged = job.stage(options.output);
  const auto map = options.map.open(job);
  const Census census = census_of(job, *map, options.map.legend);
  const auto write = options.uncertain.empty() ? write_stratified : write_uncertain;
  SampleResult result;
  for (const auto& [id, drawn] : write(job, options, *map, census, staged)) {
    result.strata.push_back({map->legend().get(id), census.of(id).pixels, drawn});
    result.points += drawn;
  }
  if (result.points < options.count) {
    job.warnings().add("the map has only {}{}, and all are drawn", counted(result.points, "pixel"),
                       result.points < census.pixels() ? " that have a confidence and lie apart" : "");
  }
  return result;
}

}  // namespace

SampleResult sample_map(Engine& engine, const SampleMapOptions& options) {
  const std::array sizes{!options.per_class.empty(), options.count.has_value(), options.target_error.has_value()};
  if (!options.uncertain.empty() && (sizes != std::array{false, true, false} || options.blind))
    throw UsageError("--uncertain goes with --count, and not with --blind");
  if (std::ranges::count(sizes, true) != 1) throw UsageError("give either --per-class or --count, or --target-error");
  return run_job(engine, "sample", options.job, {{options.map.path, options.uncertain}, {}, {options.map.legend}},
                 [&](Job& job) { return draw_points(job, options); });
}

}  // namespace geo::jobs
