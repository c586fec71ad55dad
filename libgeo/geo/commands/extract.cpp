#include <ostream>

#include "geo/catalogue/band_names.hpp"
#include "geo/commands/parts.hpp"
#include "geo/core/cancel.hpp"
#include "geo/io/output/vector_writer.hpp"
#include "geo/io/table.hpp"
#include "geo/io/text_file.hpp"
#include "geo/io/vector/band_columns.hpp"
#include "geo/report/model_text.hpp"
#include "geo/report/text_table.hpp"
#include "geo/samples/folds.hpp"

namespace geo::commands {
namespace {

struct ExtractCommand final : Command {
  SceneSpec scene_spec{.writes_values = true};
  TrainingOptions training{.needs_two_classes = false};
  std::string output;
  std::optional<int> block;

  ExtractCommand()
      : Command({"extract", "Prepare", "Extract samples", "Write the training samples as a table",
                 "landsift extract scene.tif --labels training.gpkg --field class -o samples.csv"}) {
    add_scene(options, scene_spec);
    add_labels(options, training.labels).required();
    add_output(output, Kind::vector_output, "The samples, as .csv, .gpkg or another format of GDAL's");
    add_scene_reading(options, scene_spec);
    add_label_reading(options, training.labels);
    add_sampling(options, training);
    add_block(options, block)
        .explain(
            "Group the samples in squares of this side; by default by feature, or in about forty squares of a label "
            "raster");
  }

  Summary run(Job& job) const override;
};

std::vector<io::Column> fields_of(const TrainingScene& origin, bool has_seasons) {
  using enum io::Column::Type;
  std::vector<io::Column> fields{
      {"lon", real}, {"lat", real}, {"class", integer}, {"class_name", text}, {"group", integer}};
  std::vector<std::string> taken{"lon", "lat", "class", "class_name", "group", "fid", "geom"};
  for (std::string& name : feature_labels(origin.scene.bands, origin.positions)) {
    if (io::find_column(taken, {name}) || io::is_reserved_title(name))
      name = band_label("", origin.positions[fields.size() - 5]);
    fields.push_back({taken.emplace_back(name), real});
  }
  if (has_seasons) fields.push_back({season_word, text});
  return fields;
}

/// OGR would add the columns X and Y.
void write_sample_csv(const std::vector<io::Column>& fields, std::size_t rows,
                      const std::function<io::Record(std::size_t)>& record, std::ostream& file) {
  std::vector<std::string> cells;
  cells.reserve(fields.size());
  for (const io::Column& field : fields) cells.push_back(csv_text(field.name));
  file << join(cells, ",") << '\n';
  for (std::size_t row = 0; row < rows; ++row) {
    throw_if_cancelled();
    cells.clear();
    for (const io::Record::Value& value : record(row).values) {
      const auto* number = std::get_if<double>(&value);
      const auto* text = std::get_if<std::string>(&value);
      cells.push_back(number ? fmt::format("{}", *number) : text ? csv_text(*text) : "");
    }
    file << join(cells, ",") << '\n';
  }
}

void write_samples(const std::string& path, const Dataset& samples, const std::vector<int>& groups,
                   const TrainingScene& origin) {
  const Grid& grid = origin.scene.grid;
  const io::PixelTransform to_degrees(grid, {.crs = io::parse_crs("EPSG:4326")});
  const bool has_seasons = !samples.season_names.empty();
  const std::vector<io::Column> fields = fields_of(origin, has_seasons);
  const auto record = [&](std::size_t row) {
    const LandClass& land_class = samples.classes().legend[samples.classes().indices[row]];
    io::Record result{{samples.origins[row].col + 0.5, samples.origins[row].row + 0.5}};
    Point place = result.pixel;
    to_degrees.apply({&place, 1});
    for (const double degrees : {place.x, place.y}) {
      constexpr double steps_per_degree = 1e8;  // about a millimetre
      const bool is_known = !grid.crs.empty() && grid.georeferenced() && std::isfinite(degrees);
      result.values.push_back(is_known ? io::Record::Value(std::round(degrees * steps_per_degree) / steps_per_degree)
                                       : io::Record::Value());
    }
    result.values.insert(result.values.end(), {static_cast<double>(land_class.id), land_class.name, groups[row] + 1.0});
    for (int column = 0; const Band& band : origin.scene.bands) {
      // With no more digits than tell the float apart.
      const auto value = static_cast<float>(samples.features.row(row)[column++] * band.scale + band.offset);
      result.values.emplace_back(parse_number(fmt::format("{}", value)).value_or(value));
    }
    if (has_seasons) result.values.emplace_back(samples.season_names[samples.origins[row].group]);
    return result;
  };
  if (ending_of(path) == ".csv")
    return io::write_file(path,
                          [&](std::ostream& file) { write_sample_csv(fields, samples.features.rows, record, file); });
  io::VectorWriter writer(path, fields, io::Geometries::point, grid);
  for (std::size_t row = 0; row < samples.features.rows; ++row) writer.add(record(row));
  writer.finish();
}

Summary ExtractCommand::run(Job& job) const {
  io::check_vector_format(output);
  if (ending_of(output) == ".shp")
    throw UsageError("a shapefile would cut the bands' names short; write a .csv or a .gpkg");
  const std::string staged = job.stage(output);
  const OpenScene scene = open_labelled_scene(job, scene_spec, training.labels);
  const TrainingData data(job, scene, training);
  const Dataset samples = data.read({}, job.warnings());
  const std::vector<int> groups = number_groups(samples, {.block = block});
  write_samples(staged, samples, groups, scene.origin);

  const std::size_t group_count = std::ranges::max(groups) + std::size_t{1};
  std::vector<ClassEntry> classes;
  for (const std::size_t size : samples.classes().sizes())
    classes.push_back({samples.classes().legend[classes.size()], size});
  Summary summary{{{"output", output}, {"samples", samples.features.rows}, {"groups", group_count}}};
  summarise_scene(summary, data.summary());
  check_legend(job, training.labels.legend, samples.classes().legend);
  summarise_left_out(summary, left_out_of(samples));
  summarise_classes(summary, classes);
  summary.end_with(output, counted(samples.features.rows, "sample") + " in " + counted(group_count, "group"));
  return summary;
}

}  // namespace

std::unique_ptr<Command> make_extract() { return std::make_unique<ExtractCommand>(); }

}  // namespace geo::commands
