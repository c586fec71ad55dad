#include "geo/jobs/maps/class_maps.hpp"

#include "geo/io/output/class_map.hpp"
#include "geo/io/raster/sieve.hpp"
#include "geo/jobs/label_options.hpp"

namespace geo::jobs {

std::unique_ptr<Labels> MapSpec::open(const Job& job, const RasterInfo* onto) const {
  job.repeat_warnings(path, io::read_warnings(path));
  return io::open_map(path, job.legend(legend), job.warnings(), nodata, onto);
}

void check_census(Job& job, const Census& census, const Labels& map, const std::string& legend) {
  map.report(job.warnings());
  if (census.pixels() == 0) throw InputError("{} is nodata throughout", map.info().name);
  check_legend(job, legend, classes_in(census, map));
}

Census census_of(Job& job, const Labels& map, const std::string& legend) {
  Census census = take_census(map, job.budget().without_refusal(), io::pixel_areas(map.info().grid));
  check_census(job, census, map, legend);
  return census;
}

io::RasterLayout map_layout(const Grid& grid, const Legend& classes) {
  const MapCoding coding = choose_coding(classes, false);
  return {grid, grid.window(), {{"class", coding.type, coding.nodata}}, {}, classes};
}

MapWriter::MapWriter(Job& job, const RasterOutput& output) : job_(job), format_(output.format) {
  format_.check(true, output.path);
  staged_ = job.stage(output.path, Job::OutputKind::class_map);
}

void MapWriter::inherit(const std::string& path, const Reclassing* change) {
  scene_date_ = io::read_scene_date(path);
  training_marks_ = io::read_training_marks(path);
  for (const auto& [hash, id] : std::exchange(training_marks_.marks, {})) {
    if (const auto now = change ? (*change)(id) : id) training_marks_.marks.push_back({hash, *now});
  }
}

RasterResult MapWriter::write(const std::string& task, const RasterSource& source, io::RasterLayout layout,
                              const Kernel& kernel, std::size_t held_bytes) {
  job_.end_stage();
  if (!layout.metadata.contains("LANDSIFT_COMMAND")) layout.metadata.merge(to_metadata(job_.settings()));
  if (!scene_date_.empty()) layout.metadata[io::scene_date_key] = scene_date_;
  const std::size_t bytes = pixel_bytes(layout.bands);
  io::ClassMapWriter writer(staged_, layout, format_, training_marks_);
  const StageSeconds stages = job_.run(
      task, source, kernel, layout.region, bytes, [&](const Tile& tile) { writer.write(tile); },
      format_.scratch_bytes(bytes) + held_bytes);
  writer.finish(job_.warnings_to_write());
  return {"cpu", layout.grid.size(), layout.bands, writer.census(), stages};
}

SievedMap::SievedMap(Job& job, const Labels& map, const Legend& classes, const Sieve& sieve, const std::string& staged)
    : path_(staged + ".sieved.tif") {
  // GDAL gets the classes as they are read here, whatever the form of the file.
  const std::string plain = staged + ".ids.tif";
  io::RasterLayout layout = map_layout({map.info().grid.width, map.info().grid.height}, classes);
  layout.legend = {};
  io::RasterWriter writer(plain, layout, {false, {"TILED=NO"}});
  job.end_stage();
  job.run("reading", map, Identity(), layout.region, pixel_bytes(layout.bands),
          [&](const Tile& tile) { writer.write(tile); });
  writer.finish();
  io::sieve(plain, path_, sieve.min_pixels, sieve.connectivity, job.engine().begin_task("sieving").progress);
  std::filesystem::remove(plain);
  ids_ = io::open_map(path_, {}, job.warnings());
}

SievedMap::~SievedMap() {
  ids_.reset();
  std::error_code ignored;
  std::filesystem::remove(path_, ignored);
}

std::optional<io::ZoneFile> ZoneSpec::open(const std::string& encoding, Warnings& warnings) const {
  if (path.empty()) return std::nullopt;
  return io::ZoneFile({.paths = {path}, .layer = layer, .encoding = encoding}, field, layer_option, warnings);
}

void check_zones(const io::ZoneFile& file, const std::vector<io::Zone>& zones, const RasterInfo& map,
                 const std::function<std::uint64_t(std::size_t)>& mapped_pixels, Warnings& warnings) {
  constexpr double negligible_gap = 0.01;  // a zone with no more nodata than this share counts as mapped
  const Grid& grid = map.grid;
  const io::Extent reach = io::Extent{{0, 0}, {1.0 * grid.width, 1.0 * grid.height}}.grown(1);
  std::vector<std::string> empty;
  std::vector<std::string> partial;
  for (std::size_t i = 0; const io::Zone& zone : zones) {
    const auto mapped = static_cast<double>(mapped_pixels(i++));
    if (mapped == 0) {
      empty.push_back(zone.name);
    } else if (!reach.holds(zone.extent.low) || !reach.holds(zone.extent.high) ||
               mapped < (1 - negligible_gap) * static_cast<double>(zone.pixels)) {
      partial.push_back(zone.name);
    }
  }
  if (empty.size() == zones.size()) {
    throw InputError("no zone of {} ({}) holds a mapped pixel of {} ({})", file.name(), file.extent(), map.name,
                     io::describe_extent(grid));
  }
  if (!empty.empty())
    warnings.add("{} the centre of no mapped pixel: {:.300}", counted(empty.size(), "zone holds", "zones hold"),
                 join(empty));
  if (!partial.empty())
    warnings.add("{} partly beyond the map or on its nodata, and only the rest is counted: {:.300}",
                 counted(partial.size(), "zone lies", "zones lie"), join(partial));
}

void check_zones(const io::ZoneFile& file, const std::vector<io::Zone>& zones, const RasterInfo& map,
                 const Areas& areas, Warnings& warnings) {
  const auto mapped_pixels = [&](std::size_t zone) { return total_of(areas.zones[zone].covers).pixels; };
  check_zones(file, zones, map, mapped_pixels, warnings);
}

Areas count_by_zone(Engine& engine, const Labels& map, std::vector<io::Zone>& zones) {
  const PixelAreas pixel_areas = io::pixel_areas(map.info().grid);
  io::count_zones(map, zones, pixel_areas, engine.budget(), engine.begin_task("counting").progress);
  map.report(engine.warnings());
  Areas areas{.knows_areas = pixel_areas.known()};
  for (io::Zone& zone : zones) {
    for (const auto& [id, cover] : zone.covers) {
      if (!areas.classes.find(id)) areas.classes.set(map.legend().get(id));
    }
    check_class_count(areas.classes.size(), map);
    areas.zones.push_back({zone.name, std::move(zone.covers)});
  }
  return areas;
}

}  // namespace geo::jobs
