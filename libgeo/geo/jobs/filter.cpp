#include "geo/jobs/filter.hpp"

#include "geo/engine/devices.hpp"

namespace geo::jobs {
namespace {

constexpr int most_unknown_classes = 100;
/// Up to this window a filter is quicker than reading and writing, so the GPU gains nothing.
constexpr int widest_quick_window = 7;
constexpr double median_seconds_per_pixel = 1e-7;
constexpr double seconds_per_tap = 5e-10;

double filter_seconds(const Filter& filter, std::size_t pixels) {
  const int side = filter.kind == FilterKind::log ? log_size(filter.sigma) : filter.size;
  if (side <= widest_quick_window || filter.kind == FilterKind::majority) return 0;
  return static_cast<double>(pixels) *
         (filter.kind == FilterKind::median ? median_seconds_per_pixel : seconds_per_tap * side);
}

RasterResult filter_image(Job& job, const FilterOptions& options) {
  ImageWriter writer(job, options.output);
  const auto image = open_image(job, options.image);
  const RasterInfo& info = image->info();
  const Filtering filtering{options.filter, info.bands};
  const Backend& backend =
      job.backend_for(filter_seconds(options.filter, info.grid.window().pixels() * info.bands.size()));
  io::RasterLayout layout = image->layout_for(info.grid, filtering.output_bands());
  layout.colour &= options.filter.kind == FilterKind::median;
  return writer.write(*image, *backend.make_kernel(filtering), backend, layout);
}

/// The map's own type and nodata value if it has them, and its named classes and those in use.
io::RasterLayout layout_of(Job& job, const Labels& map, const Band& stored, const std::string& given_legend) {
  Legend legend = classes_in(census_of(job, map, given_legend), map);
  const auto is_unknown = [&](const LandClass& own) { return own.id_is_made_up || !map.legend().find(own.id); };
  if (std::ranges::count_if(legend, is_unknown) > most_unknown_classes) {
    throw InputError(
        "{} has {} values and no legend, so it seems continuous; use filter median, or list its classes with --legend",
        map.info().name, legend.size());
  }
  const auto declared = to_class_id(stored.nodata.value_or(NAN));
  const bool keeps_coding = declared && stored.type == map.info().bands[0].type && stored.type != PixelType::int8 &&
                            *declared >= lowest_of(stored.type) && *declared <= largest_of(stored.type) &&
                            !legend.find(*declared);
  const MapCoding coding = keeps_coding ? MapCoding{stored.type, *declared} : choose_coding(legend, false);
  for (const LandClass& known : map.legend()) {
    if (!known.name.empty() && !legend.find_name(known.name) && known.id != coding.nodata &&
        known.id >= lowest_of(coding.type) && known.id <= largest_of(coding.type))
      legend.set(known);
  }
  return {map.info().grid, map.info().grid.window(), {{stored.name, coding.type, coding.nodata}}, {}, legend};
}

RasterResult filter_map(Job& job, const FilterOptions& options) {
  const std::string& input = options.image.path;
  if (options.sieve && job.devices().insists_on_gpu()) throw UsageError("filter sieve runs on the CPU only");
  MapWriter writer(job, options.output);
  const auto map = MapSpec{input, options.legend, options.image.nodata}.open(job);
  const io::RasterLayout layout = layout_of(job, *map, io::BandStack({input}).bands()[0], options.legend);
  writer.inherit(input);
  if (options.sieve)
    return writer.write("filtering", SievedMap(job, *map, layout.legend, *options.sieve, writer.staged()).ids(),
                        layout);
  const Backend& backend = job.backend_for(filter_seconds(options.filter, layout.region.pixels()));
  RasterResult result =
      writer.write("filtering", *map, layout, *backend.make_kernel(Filtering{options.filter, map->info().bands}));
  result.device = backend.name();
  return result;
}

}  // namespace

RasterResult filter(Engine& engine, const FilterOptions& options) {
  const bool of_map = options.sieve || options.filter.kind == FilterKind::majority;
  return run_job(engine, "filter", options.job, {{options.image.path}, {}, {options.legend}},
                 [&](Job& job) { return of_map ? filter_map(job, options) : filter_image(job, options); });
}

}  // namespace geo::jobs
