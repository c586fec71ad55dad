#include "geo/jobs/maps/quantity_maps.hpp"

#include "geo/io/output/class_map.hpp"
#include "geo/jobs/maps/assessing.hpp"
#include "geo/maps/accuracy/training_overlap.hpp"
#include "geo/samples/gather.hpp"

namespace geo::jobs {
namespace {

void warn_of_training_plots(const Job& job, const std::string& map, const Grid& grid, const Dataset& plots,
                            const std::string& name) {
  constexpr ClassId id = TrainingMarks::class_of_plots;
  TrainingOverlap overlap(io::read_training_marks(map), grid);
  for (const Origin& place : plots.origins) overlap.add(place.col, place.row, id);
  if (const Measure share = overlap.share_found({{id, LandClass{id}}}, {{{id, id}, plots.origins.size()}})) {
    job.warnings().add("{} holds the map's training plots (about {:.0f}% of them), so the errors are optimistic", name,
                       100 * *share);
  }
}

}  // namespace

bool holds_quantities(const MapSpec& map, std::optional<std::size_t> most_classes) {
  return map.has_quantities || (map.legend.empty() && io::holds_quantities(map.path, map.nodata, most_classes));
}

std::unique_ptr<io::QuantityMap> open_quantities(const Job& job, const MapSpec& map,
                                                 const std::vector<std::string>& bands) {
  job.repeat_warnings(map.path, io::read_warnings(map.path));
  return std::make_unique<io::QuantityMap>(map.path, bands, map.nodata, job.warnings());
}

QuantityTotals total_by_zone(Engine& engine, const RasterSource& map, std::vector<io::Zone>& zones) {
  const PixelAreas areas = io::pixel_areas(map.info().grid);
  QuantityTotals totals{names_of(map.info().bands), areas.known()};
  for (const io::Zone& zone : zones)
    totals.zones.push_back({zone.name, std::vector<QuantityTotal>(totals.names.size())});
  const auto add = [&](const Tile& tile, std::size_t zone, std::span<const Run> runs) {
    for (const Run& run : runs) add_to_totals(tile, run, areas, totals.zones[zone].totals);
  };
  io::scan_zones(map, zones, engine.budget(), add, engine.begin_task("counting").progress);
  map.report(engine.warnings());
  return totals;
}

EstimateValidation compare_with_plots(Job& job, const MapSpec& spec, LabelOptions reference) {
  auto map = open_quantities(job, spec);
  const bool has_one_band = map->info().bands.size() == 1;
  reference.quantities = split(reference.field, ",");
  if (reference.quantities.empty()) {
    reference.quantities = names_of(map->info().bands);
  } else if (!has_one_band || reference.quantities.size() > 1) {
    map = open_quantities(job, spec, reference.quantities);
  }
  const RasterInfo& info = map->info();
  const auto labels =
      io::open_plots(reference_spec(job, reference, io::read_scene_date(spec.path)), info, job.warnings());
  const SampleOptions options{.budget = job.budget(), .progress = job.engine().begin_task("assessing").progress};
  const Dataset plots = gather(*map, *labels, options, job.warnings());
  warn_of_training_plots(job, spec.path, info.grid, plots, labels->info().name);

  EstimateValidation compared{*plots.quantities(), plots.titles,
                              Matrix(info.bands.size(), static_cast<int>(plots.features.rows)),
                              "Compared with " + counted(plots.features.rows, "plot")};
  for (std::size_t plot = 0; plot < plots.features.rows; ++plot) {
    for (std::size_t band = 0; band < info.bands.size(); ++band)
      compared.estimates.row(band)[plot] = plots.features.row(plot)[band];
  }
  return compared;
}

}  // namespace geo::jobs
