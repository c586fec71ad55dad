#include "geo/jobs/training/training.hpp"

#include <cmath>

#include "geo/io/vector/sample_table.hpp"
#include "geo/jobs/training/season_samples.hpp"
#include "geo/samples/gather.hpp"

namespace geo::jobs {
namespace {

/// Tables number their classes each for itself, so an id that clashes with an `earlier` table's yields to the name.
Classes classes_of_table(const io::SampleTable& table, Legend& earlier) {
  Classes classes;
  for (LandClass land_class : table.legend) {
    const LandClass* same_name = earlier.find_name(land_class.name);
    const LandClass* same_id = earlier.find(land_class.id);
    const bool clashes = same_name != same_id && (same_name || !same_id->name.empty());
    if (clashes && !land_class.name.empty()) land_class.id_is_made_up = true;
    classes.legend.set(land_class);
  }
  for (const LandClass& land_class : classes.legend) {
    if (!earlier.find(land_class.id) && !earlier.find_name(land_class.name)) earlier.set(land_class);
  }
  for (const ClassId id : table.classes) classes.indices.push_back(classes.legend.index_of(id));
  const std::vector<std::size_t> sizes = classes.sizes();
  classes.labelled.assign(sizes.begin(), sizes.end());
  return classes;
}

/// It takes the table's values. `is_one_of_several` tables, so that a row is known by its file too.
Dataset to_samples(io::SampleTable& table, Legend& earlier, bool is_one_of_several) {
  Dataset samples = dataset_of_rows(std::move(table.values), table.bands);
  samples.sources = {{table.name}};
  samples.on_nodata = table.incomplete;
  if (table.quantities.names.empty()) {
    samples.targets = classes_of_table(table, earlier);
    return samples;
  }
  samples.targets = std::move(table.quantities);
  const std::string file = is_one_of_several ? without_folders(table.name) : "";
  for (const std::int64_t id : table.ids) samples.titles.push_back(io::Feature{.id = id, .layer = file}.title());
  return samples;
}

std::vector<io::SampleTable> read_tables(Job& job, const TrainingOptions& options, const SceneSpec& spec) {
  const io::SampleColumns columns{
      .bands = spec.bands, .group = options.group, .fills_gaps = spec.recipe.fill != "none"};
  auto tables = io::read_sample_tables(label_spec(job, options.labels), columns, job.warnings());
  for (const io::SampleTable& other : std::span(tables).subspan(1))
    check_same_units(job, tables[0].values, tables[0].name, other.values, other.name, other.bands);
  return tables;
}

/// Gives the rows of several tables their groups, each of which is known by its first row among all.
///
/// A name is one group in all tables. But `extract` numbers each table's groups from 1, so those are the same only if
/// they lie in the same place, whatever their numbers.
class GroupPool {
 public:
  std::vector<int> add(const io::SampleTable& table) {
    std::map<std::string, int> own_groups;
    const bool goes_by_place = has_places(table);
    for (std::size_t row = 0; goes_by_place && row < table.places.size(); ++row) {
      const auto earlier = by_place_.find(square_of(table.places[row]));
      if (earlier != by_place_.end()) own_groups.emplace(table.groups[row], earlier->second);
    }
    std::map<std::string, int>& known = goes_by_place ? own_groups : by_name_;
    std::vector<int> groups;
    for (std::size_t row = 0; row < table.ids.size(); ++row, ++rows_) {
      const bool is_alone = table.groups.empty() || table.groups[row].empty();
      groups.push_back(is_alone ? rows_ : known.emplace(table.groups[row], rows_).first->second);
      if (goes_by_place) by_place_.emplace(square_of(table.places[row]), groups.back());
    }
    return groups;
  }

  static bool has_places(const io::SampleTable& table) {
    const auto is_on_earth = [](Point place) { return std::abs(place.x) <= 360 && std::abs(place.y) <= 90; };
    return !table.places.empty() && std::ranges::all_of(table.places, is_on_earth);
  }

 private:
  using Square = std::pair<long, long>;

  static Square square_of(Point degrees) {
    constexpr double side = 1e-4;  // about 10 m
    return {std::lround(degrees.x / side), std::lround(degrees.y / side)};
  }

  int rows_ = 0;
  std::map<std::string, int> by_name_;
  std::map<Square, int> by_place_;
};

/// It takes the tables' values.
Dataset pool_tables(std::vector<io::SampleTable>& tables) {
  std::vector<Dataset> parts;
  Legend earlier;
  parts.reserve(tables.size());
  for (io::SampleTable& table : tables) parts.push_back(to_samples(table, earlier, tables.size() > 1));
  Dataset samples = pool(parts);
  samples.from_tables = true;

  GroupPool all_groups;
  for (int row = 0; const io::SampleTable& table : tables) {
    const std::vector<int> groups = all_groups.add(table);
    const bool needs_file = tables.size() > 1 && GroupPool::has_places(table);
    const std::string file = needs_file ? " of " + without_folders(table.name) : "";
    for (std::size_t own = 0; own < groups.size(); ++own, ++row) {
      const bool is_alone = table.groups.empty() || table.groups[own].empty();
      samples.origins[row].group = groups[own];
      samples.group_names.push_back((is_alone ? std::to_string(table.ids[own]) : table.groups[own]) + file);
    }
  }
  return samples;
}

}  // namespace

Dataset read_table_samples(Job& job, const TrainingOptions& options, const SceneSpec& spec) {
  std::vector<io::SampleTable> tables = read_tables(job, options, spec);
  Dataset samples = pool_tables(tables);
  if (!options.group.empty()) samples.together.names = samples.group_names;
  samples.together.are_folds = casefold(options.group) == season_word;
  if (samples.quantities()) return samples;
  Legend& legend = samples.classes().legend;
  if (legend.size() < 2)
    throw InputError("{} has only one class, {}; it takes at least two", tables[0].name, legend[0].label());
  legend = with_natural_colours(legend);
  keep_drawn(samples, {options.max_samples, options.max_per_class, job.seed()}, job.warnings());
  return samples;
}

SceneSummary table_summary(const TrainingScene& origin) {
  const RasterInfo& info = origin.scene;
  return {.bands = info.bands, .band_files = std::vector(info.bands.size(), info.name), .is_table = true};
}

}  // namespace geo::jobs
