#include "geo/jobs/steps/table_samples.hpp"

#include <cmath>

#include "geo/catalogue/band_catalogue.hpp"
#include "geo/catalogue/band_names.hpp"
#include "geo/io/vector/sample_table.hpp"
#include "geo/samples/gather.hpp"

namespace geo::jobs {
namespace {

/// Tables number their classes each for itself, so an id that clashes with an `earlier` table's yields to the name.
Dataset to_samples(io::SampleTable& table, Legend& earlier) {
  Dataset samples{.features = std::move(table.values), .sources = {{table.name}}, .on_nodata = table.incomplete};
  samples.bands = bands_of_columns(table.bands);
  for (LandClass own : table.legend) {
    const LandClass* same_name = earlier.find_name(own.name);
    const LandClass* same_id = earlier.find(own.id);
    own.id_is_made_up |= !own.name.empty() && same_name != same_id && (same_name || !same_id->name.empty());
    samples.legend.set(own);
  }
  for (const LandClass& own : samples.legend) {
    if (!earlier.find(own.id) && !earlier.find_name(own.name)) earlier.set(own);
  }
  samples.labelled.resize(samples.legend.size());
  for (const ClassId id : table.classes) ++samples.labelled[samples.classes.emplace_back(samples.legend.index_of(id))];
  samples.origins.resize(samples.classes.size());
  return samples;
}

void keep_drawn(Dataset& samples, const TrainingOptions& options, std::uint64_t seed, Warnings& warnings) {
  const std::vector<std::size_t> kept =
      draw_rows(samples.classes, samples.legend, {options.max_samples, options.max_per_class, seed}, warnings);
  for (std::size_t row = 0; row < kept.size(); ++row) {
    if (kept[row] != row)
      std::copy_n(samples.features.row(kept[row]), samples.features.columns, samples.features.row(row));
    samples.classes[row] = samples.classes[kept[row]];
    samples.origins[row] = samples.origins[kept[row]];
  }
  samples.features.values.resize((samples.features.rows = kept.size()) * samples.features.columns);
  samples.classes.resize(kept.size());
  samples.origins.resize(kept.size());
}

/// Of its larger values.
double size_of_band(const io::SampleTable& table, int band) {
  std::vector<float> sizes(table.values.rows);
  for (std::size_t row = 0; row < sizes.size(); ++row) sizes[row] = std::abs(table.values.row(row)[band]);
  const auto high = sizes.begin() + std::ssize(sizes) * 9 / 10;
  std::ranges::nth_element(sizes, high);
  return *high;
}

/// Tables may be of other classes and places, so it takes most bands to tell, or one of fractions beside thousands.
void check_same_units(const Job& job, const io::SampleTable& first, const io::SampleTable& other) {
  int unlike = 0;
  bool is_certain = false;
  std::string example;
  for (int band = 0; band < first.values.columns; ++band) {
    const double in_first = size_of_band(first, band);
    const double in_other = size_of_band(other, band);
    const auto [less, more] = std::minmax(in_first, in_other);
    if (less == 0 || more < 30 * less) continue;
    ++unlike;
    is_certain |= less <= 1 && more >= 2000 * less;
    example = fmt::format("{} is about {:.4g} in one and {:.4g} in the other", first.bands[band], in_first, in_other);
  }
  if (!is_certain && 2 * unlike <= first.values.columns) return;
  const std::string cause = fmt::format("{} and {} seem to be in different units: {}", first.name, other.name, example);
  if (job.allowed().range) return job.warnings().add("{}", cause);
  throw InputError("{}; extract both with the same --band-scale or, if they are right, give --allow range", cause);
}

std::vector<io::SampleTable> read_tables(Job& job, const TrainingOptions& options,
                                         const std::vector<std::string>& bands) {
  auto tables = io::read_sample_tables(label_spec(job, options.labels), {bands, options.group}, job.warnings());
  for (const io::SampleTable& other : std::span(tables).subspan(1)) check_same_units(job, tables[0], other);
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
    for (std::size_t row = 0; row < table.classes.size(); ++row, ++rows_) {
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
  for (io::SampleTable& table : tables) parts.push_back(to_samples(table, earlier));
  Dataset samples = pool(parts);
  samples.from_tables = true;
  samples.legend = with_natural_colours(samples.legend);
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

Dataset read_table_samples(Job& job, const TrainingOptions& options, const std::vector<std::string>& bands) {
  std::vector<io::SampleTable> tables = read_tables(job, options, bands);
  Dataset samples = pool_tables(tables);
  if (samples.legend.size() < 2)
    throw InputError("{} has only one class, {}; it takes at least two", tables[0].name, samples.legend[0].label());
  keep_drawn(samples, options, job.seed(), job.warnings());
  return samples;
}

Plots read_table_plots(Job& job, const TrainingOptions& options, const std::vector<std::string>& bands) {
  std::vector<io::SampleTable> tables = read_tables(job, options, bands);
  Plots plots{pool_tables(tables), tables[0].quantity_names};
  plots.values = Matrix(plots.samples.features.rows, static_cast<int>(plots.quantities.size()));
  for (const io::SampleTable& table : tables) {
    std::ranges::copy(table.quantities, plots.values.row(plots.ids.size()));
    for (const std::int64_t id : table.ids)
      plots.ids.push_back(io::Feature{.id = id, .layer = tables.size() > 1 ? without_folders(table.name) : ""}.title());
  }
  return plots;
}

TrainingScene table_origin(const LabelOptions& tables, const Dataset& samples) {
  return {{.name = io::VectorSpec{tables.paths}.name(), .bands = samples.bands},
          all_positions(samples.bands.size()),
          samples.features.columns};
}

SceneSummary table_summary(const TrainingScene& origin) {
  const RasterInfo& info = origin.scene;
  return {.bands = info.bands, .band_files = std::vector(info.bands.size(), info.name), .is_table = true};
}

}  // namespace geo::jobs
