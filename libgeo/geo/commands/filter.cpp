#include <map>

#include "geo/commands/parts.hpp"
#include "geo/image/filter.hpp"

namespace geo::commands {
namespace {

const Words gradient_names{"sobel", "roberts", "prewitt", "kirsch"};  // in the order of math::Gradient

struct FilterCommand final : Command {
  std::string name;
  ImageSpec image;
  RasterOutput output;
  Filter settings;
  std::string shape;
  Sieve sieve;
  std::string legend;

  FilterCommand()
      : Command({"filter", "Images", "Filter a raster or a map", "Smooth a raster, find its edges, or tidy a class map",
                 "landsift filter median scene.tif --size 3 -o clean.tif"}) {
    options.add("filter", name, "The filter; majority and sieve are for class maps")
        .among({"median", "mean", "stddev", "sobel", "roberts", "prewitt", "kirsch", "log", "majority", "sieve"})
        .positional("")
        .required();
    add_image(options, image);
    add_output(output.path, Kind::raster_output, "The filtered raster");
    options.begin_group("The filter");
    options.add("size", settings.size, "The window's side, for median, mean, stddev and majority")
        .range(1, limits::filter_window)
        .odd()
        .by_default("3")
        .essential();
    options.add("sigma", settings.sigma, "The Gaussian's standard deviation in pixels, for log")
        .value("S")
        .range(0.3, 12.5)
        .by_default("1")
        .essential();
    options
        .add("threshold", settings.threshold, "Make an edge mask: 1 where the response is at least this large, else 0")
        .value("T")
        .range(0)
        .essential();
    options.add("shape", shape, "The window of majority").among({"square", "disc"}).by_default("square");
    options.add("min-pixels", sieve.min_pixels, "For sieve: a smaller patch joins its largest neighbour")
        .range(1, 2e9)
        .essential();
    options.add("connectivity", sieve.connectivity, "For sieve: how many neighbours a pixel is joined to")
        .among({"4", "8"})
        .by_default("4");
    options.begin_group("Reading the raster");
    add_bands(options, image.bands);
    add_nodata(options, image.nodata);
    add_legend(options, legend);
    add_format(options, output.format);
  }

  bool is_sieve() const { return name == "sieve"; }
  bool is_for_maps() const { return is_sieve() || name == "majority"; }
  bool is_gradient() const { return std::ranges::count(gradient_names, name) > 0; }

  void check() override {
    const bool finds_edges = is_gradient() || name == "log";
    const bool has_size = name != "log" && !is_sieve() && (!is_gradient() || settings.size == 3);
    const std::pair<const char*, bool> is_taken[] = {{"size", has_size},         {"sigma", name == "log"},
                                                     {"threshold", finds_edges}, {"shape", name == "majority"},
                                                     {"min-pixels", is_sieve()}, {"connectivity", is_sieve()},
                                                     {"bands", !is_for_maps()},  {"legend", is_for_maps()}};
    for (const auto& [known, takes_it] : is_taken) {
      if (!takes_it && options.is_given(known)) throw UsageError("{} is not for filter {}", option(known), name);
    }
    if (is_sieve() && !options.is_given("min-pixels")) throw UsageError("filter sieve needs {}", option("min-pixels"));
  }

  /// Unless it is the sieve.
  Filter filter() const {
    using enum FilterKind;
    if (is_gradient()) {
      const auto index = std::ranges::find(gradient_names, name) - gradient_names.begin();
      return {.kind = gradient, .gradient = static_cast<math::Gradient>(index), .threshold = settings.threshold};
    }
    const std::map<std::string, FilterKind> kinds{
        {"median", median}, {"mean", mean}, {"stddev", stddev}, {"log", log}, {"majority", majority}};
    Filter whole = settings;
    whole.kind = kinds.at(name);
    whole.disc = shape == "disc";
    return whole;
  }

  Summary run(Job& job) const override;
};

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

RasterResult filter_image(Job& job, const FilterCommand& call) {
  ImageWriter writer(job, call.output);
  const auto image = open_image(job, call.image);
  const RasterInfo& info = image->info();
  const Filtering filtering{call.filter(), info.bands};
  const Backend& backend =
      job.backend_for(filter_seconds(call.filter(), info.grid.window().pixels() * info.bands.size()));
  io::RasterLayout layout = image->layout_for(info.grid, filtering.output_bands());
  layout.colour &= call.filter().kind == FilterKind::median;
  return writer.write(*image, *backend.make_kernel(filtering), backend, layout);
}

/// The map's own type and nodata value if it has them, and its named classes and those in use.
io::RasterLayout layout_of(Job& job, const Labels& map, const Band& stored, const std::string& given_legend) {
  Legend legend = classes_in(census_of(job, map, given_legend), map);
  const auto is_unknown = [&](const LandClass& land_class) {
    return land_class.id_is_made_up || !map.legend().find(land_class.id);
  };
  if (std::ranges::count_if(legend, is_unknown) > most_unknown_classes) {
    throw InputError(
        "{} has {} values and no legend, so it seems continuous; use filter median, or list its classes with {}",
        map.info().name, legend.size(), option("legend"));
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

RasterResult filter_map(Job& job, const FilterCommand& call) {
  const std::string& input = call.image.path;
  if (call.is_sieve() && job.devices().insists_on_gpu()) throw UsageError("filter sieve runs on the CPU only");
  MapWriter writer(job, call.output);
  const auto map = MapSpec{input, call.legend, call.image.nodata}.open(job);
  const io::RasterLayout layout = layout_of(job, *map, io::BandStack({input}).bands()[0], call.legend);
  writer.inherit(input);
  if (call.is_sieve())
    return writer.write("filtering", SievedMap(job, *map, layout.legend, call.sieve, writer.staged()).ids(), layout);
  const Backend& backend = job.backend_for(filter_seconds(call.filter(), layout.region.pixels()));
  RasterResult result =
      writer.write("filtering", *map, layout, *backend.make_kernel(Filtering{call.filter(), map->info().bands}));
  result.device = backend.name();
  return result;
}

Summary FilterCommand::run(Job& job) const {
  const RasterResult result = is_for_maps() ? filter_map(job, *this) : filter_image(job, *this);
  return summarise_raster(output.path, result,
                          result.census ? counted(result.census->pixels(), "pixel") : describe_image(result));
}

}  // namespace

std::unique_ptr<Command> make_filter() { return std::make_unique<FilterCommand>(); }

}  // namespace geo::commands
