#include "geo/maps/reclass.hpp"
#include "geo/commands/parts.hpp"
#include "geo/report/area_table.hpp"

namespace geo::commands {
namespace {

struct ReclassCommand final : Command {
  MapSpec map_spec;
  std::string table_path;
  RasterOutput output;

  ReclassCommand()
      : Command({"reclass", "Maps", "Reclass a map", "Merge, rename or drop the classes of a map",
                 "landsift reclass map.tif --table groups.csv -o merged.tif"}) {
    add_map(options, map_spec.path);
    options
        .add("table", table_path,
             "A CSV file with the columns from, to and perhaps color, by id or name; other classes stay, and an empty "
             "'to' is nodata")
        .is(Kind::file)
        .required();
    add_output(output.path, Kind::raster_output, "The map with its new classes");
    add_map_reading(options, map_spec);
    add_format(options, output.format);
  }

  Summary run(Job& job) const override;
};

Summary ReclassCommand::run(Job& job) const {
  MapWriter writer(job, output);
  ReclassTable table = job.reclass_table(table_path);
  MapSpec spec = map_spec;
  if (adopt_legend(table, job.legend(spec.legend))) spec.legend.clear();
  auto map = spec.open(job);
  const Legend present = classes_in(census_of(job, *map, spec.legend), *map);
  const Reclassing reclassing = resolve(table, {map->info().name, present, map->legend(), true}, job.warnings());
  writer.inherit(spec.path, &reclassing);
  const io::RasterLayout layout = map_layout(map->info().grid, reclassing.to);
  const RasterResult written = writer.write("reclassing", *reclassed(std::move(map), reclassing), layout);

  const Census& census = written.census.value();
  Summary summary = summarise_raster(output.path, written, counted(census.pixels(), "pixel"));
  summary.json["pixels"] = census.pixels();
  summary.json["classes"] = covers_json(census.classes(), reclassing.to, census.knows_areas());
  summary.text = covers_text(census.classes(), reclassing.to, census.knows_areas()) + '\n';
  return summary;
}

}  // namespace

std::unique_ptr<Command> make_reclass() { return std::make_unique<ReclassCommand>(); }

}  // namespace geo::commands
