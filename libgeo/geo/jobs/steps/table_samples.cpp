#include "geo/jobs/steps/table_samples.hpp"

#include "geo/io/vector/sample_table.hpp"
#include "geo/learn/sampling.hpp"
#include "geo/scene/band_names.hpp"

namespace geo::jobs {
namespace {

/// Tables number their classes each for itself, so an id that clashes with an `earlier` table's yields to the name.
Samples to_samples(io::SampleTable& table, Legend& earlier) {
  Samples samples{.values = std::move(table.values), .sources = {{table.name}}, .on_nodata = table.incomplete};
  for (const std::string& name : table.bands) {
    samples.bands.push_back({.name = name, .type = PixelType::float32, .common_name = as_common_name(name)});
  }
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
  samples.places.resize(samples.classes.size());
  return samples;
}

void keep_drawn(Samples& samples, const TrainingOptions& options, std::uint64_t seed, Warnings& warnings) {
  const std::vector<std::size_t> kept =
      draw_rows(samples.classes, samples.legend, {options.max_samples, options.max_per_class, seed}, warnings);
  for (std::size_t row = 0; row < kept.size(); ++row) {
    if (kept[row] != row) std::copy_n(samples.values.row(kept[row]), samples.values.columns, samples.values.row(row));
    samples.classes[row] = samples.classes[kept[row]];
    samples.places[row] = samples.places[kept[row]];
  }
  samples.values.values.resize((samples.values.rows = kept.size()) * samples.values.columns);
  samples.classes.resize(kept.size());
  samples.places.resize(kept.size());
}

std::vector<io::SampleTable> read_tables(Job& job, const TrainingOptions& options,
                                         const std::vector<std::string>& bands) {
  return io::read_sample_tables(label_spec(job, options.labels), {bands, options.group}, job.warnings());
}

/// It takes the tables' values.
Samples pool_tables(std::vector<io::SampleTable>& tables) {
  std::vector<Samples> parts;
  Legend earlier;
  parts.reserve(tables.size());
  for (io::SampleTable& table : tables) parts.push_back(to_samples(table, earlier));
  Samples samples = pool(parts);
  samples.from_tables = true;
  samples.legend = with_natural_colours(samples.legend);
  std::map<std::string, int> groups;
  for (int row = 0; const io::SampleTable& table : tables) {
    for (std::size_t own = 0; own < table.classes.size(); ++own, ++row) {
      const bool is_alone = table.groups.empty() || table.groups[own].empty();
      samples.places[row].group = is_alone ? row : groups.emplace(table.groups[own], row).first->second;
      samples.group_names.push_back(is_alone ? std::to_string(table.ids[own]) : table.groups[own]);
    }
  }
  return samples;
}

}  // namespace

Samples read_table_samples(Job& job, const TrainingOptions& options, const std::vector<std::string>& bands) {
  std::vector<io::SampleTable> tables = read_tables(job, options, bands);
  Samples samples = pool_tables(tables);
  if (samples.legend.size() < 2)
    throw InputError("{} has only one class, {}; it takes at least two", tables[0].name, samples.legend[0].label());
  keep_drawn(samples, options, job.seed(), job.warnings());
  return samples;
}

Plots read_table_plots(Job& job, const TrainingOptions& options, const std::vector<std::string>& bands) {
  std::vector<io::SampleTable> tables = read_tables(job, options, bands);
  Plots plots{pool_tables(tables), tables[0].quantity_names};
  plots.values = Matrix(plots.samples.values.rows, static_cast<int>(plots.quantities.size()));
  for (const io::SampleTable& table : tables) {
    std::ranges::copy(table.quantities, plots.values.row(plots.ids.size()));
    for (const std::int64_t id : table.ids)
      plots.ids.push_back(io::Feature{.id = id, .layer = tables.size() > 1 ? without_folders(table.name) : ""}.title());
  }
  return plots;
}

SampleOrigin table_origin(const LabelOptions& tables, const Samples& samples) {
  return {{.name = io::VectorSpec{tables.paths}.name(), .bands = samples.bands},
          all_positions(samples.bands.size()),
          samples.values.columns};
}

SceneSummary table_summary(const SampleOrigin& origin) {
  const RasterInfo& info = origin.scene;
  return {.bands = info.bands, .band_files = std::vector(info.bands.size(), info.name), .is_table = true};
}

}  // namespace geo::jobs
