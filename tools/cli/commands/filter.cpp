#include <filesystem>

#include "geo/accuracy/stratified_sample.hpp"
#include "geo/core/text.hpp"
#include "geo/io/output/class_map.hpp"
#include "geo/io/raster/sieve.hpp"
#include "images.hpp"

namespace landsift {
namespace {

constexpr int most_unknown_classes = 100;

const std::vector<std::string> gradients{"sobel", "roberts", "prewitt", "kirsch"};  // in the order of math::Gradient

const Option kind{
    .name = "filter",
    .kind = Kind::choice,
    .help = "The filter; majority and sieve are for class maps",
    .choices = {"median", "mean", "stddev", "sobel", "roberts", "prewitt", "kirsch", "log", "majority", "sieve"},
    .positional = true,
    .required = true};
const Option output = opt::output(Kind::raster_output, "The filtered raster");
const Option size{.name = "size",
                  .kind = Kind::integer,
                  .value_name = "N",
                  .help = "The window's side, for median, mean, stddev and majority",
                  .fallback = "3",
                  .minimum = 1,
                  .maximum = geo::limits::filter_window,
                  .odd = true};
const Option sigma{.name = "sigma",
                   .kind = Kind::number,
                   .value_name = "S",
                   .help = "The Gaussian's standard deviation in pixels, for log",
                   .fallback = "1",
                   .minimum = 0.3,
                   .maximum = 12.5};
const Option threshold{.name = "threshold",
                       .kind = Kind::number,
                       .value_name = "T",
                       .help = "Make an edge mask: 1 where the response is at least this large, else 0",
                       .minimum = 0};
const Option shape{.name = "shape",
                   .kind = Kind::choice,
                   .help = "The window of majority",
                   .fallback = "square",
                   .choices = {"square", "disc"}};
const Option min_pixels{.name = "min-pixels",
                        .kind = Kind::integer,
                        .value_name = "N",
                        .help = "For sieve: a smaller patch joins its largest neighbour",
                        .minimum = 1,
                        .maximum = 2e9};
const Option connectivity{.name = "connectivity",
                          .kind = Kind::choice,
                          .help = "For sieve: how many neighbours a pixel is joined to",
                          .fallback = "4",
                          .choices = {"4", "8"}};

geo::Filter given_filter(const Arguments& args) {
  const std::string name = args.text(kind);
  const auto edge = std::ranges::find(gradients, name);
  const bool finds_edges = edge != gradients.end() || name == "log";
  const bool for_maps = name == "majority" || name == "sieve";
  const std::string why = "is not for filter " + name;
  const int side = args.number<int>(size).value();
  if (name == "log" || name == "sieve" || (finds_edges && side != 3)) args.refuse({&size}, why);
  if (name != "log") args.refuse({&sigma}, why);
  if (!finds_edges) args.refuse({&threshold}, why);
  if (name != "majority") args.refuse({&shape}, why);
  if (name != "sieve") args.refuse({&min_pixels, &connectivity}, why);
  args.refuse(for_maps ? Options{&opt::bands} : Options{&opt::legend}, why);
  if (name == "sieve" && !args.given(min_pixels)) throw geo::UsageError("filter sieve needs --min-pixels");

  using enum geo::FilterKind;
  const std::map<std::string, geo::FilterKind> kinds{{"median", median}, {"mean", mean},         {"stddev", stddev},
                                                     {"log", log},       {"majority", majority}, {"sieve", majority}};
  if (edge != gradients.end())
    return {.kind = geo::FilterKind::gradient,
            .gradient = static_cast<geo::math::Gradient>(edge - gradients.begin()),
            .threshold = args.number<float>(threshold)};
  // A majority of one copies the map, which GDAL has sieved by then.
  return {.kind = kinds.at(name),
          .size = name == "sieve" ? 1 : side,
          .sigma = args.number<double>(sigma).value(),
          .disc = args.text(shape) == "disc",
          .threshold = args.number<float>(threshold)};
}

/// The map's own type and nodata value if it has them, and its named classes and those in use.
geo::io::RasterLayout layout_of(const geo::Labels& map, const geo::Band& stored, const geo::Budget& budget) {
  const geo::Census census = geo::take_census(map, budget);
  if (census.pixels() == 0) throw geo::InputError("{} is nodata throughout", map.info().name);
  geo::Legend legend;
  for (const auto& [id, cover] : census.classes()) legend.set(map.legend().get(id));
  const auto is_unknown = [&](const geo::LandClass& own) { return own.id_is_made_up || !map.legend().find(own.id); };
  if (std::ranges::count_if(legend, is_unknown) > most_unknown_classes) {
    throw geo::InputError(
        "{} has {} values and no legend, so it seems continuous; use filter median, or list its classes with --legend",
        map.info().name, legend.size());
  }
  const auto declared = geo::to_class_id(stored.nodata.value_or(NAN));
  const bool keeps_coding = declared && stored.type == map.info().bands[0].type &&
                            stored.type != geo::PixelType::int8 && *declared >= lowest_of(stored.type) &&
                            *declared <= largest_of(stored.type) && !legend.find(*declared);
  const geo::MapCoding coding =
      keeps_coding ? geo::MapCoding{stored.type, *declared} : geo::choose_coding(legend, false);
  for (const geo::LandClass& known : map.legend()) {
    if (!known.name.empty() && known.id != coding.nodata && known.id >= lowest_of(coding.type) &&
        known.id <= largest_of(coding.type))
      legend.set(known);
  }
  return {map.info().grid, map.info().grid.window(), {{stored.name, coding.type, coding.nodata}}, {}, legend};
}

Summary filter_map(Context& context, const geo::Filter& filter) {
  const Arguments& args = context.args();
  const std::string input = args.text(opt::image);
  const bool sieving = args.given(min_pixels);
  if (sieving && context.devices().insists_on_gpu()) throw geo::UsageError("filter sieve runs on the CPU only");
  const geo::io::RasterFormat format = context.raster_format(true);
  const std::string staged = context.stage(args.text(output), geo::io::Outputs::Kind::class_map);
  auto map = geo::io::open_map(input, given_legend(context), context.warnings(), args.number<double>(opt::nodata));
  geo::io::RasterLayout layout = layout_of(*map, geo::io::BandStack({input}).bands()[0], context.budget());
  layout.metadata = to_metadata(context.settings());

  const geo::Backend* backend = &context.devices().choose(core_seconds(filter, layout.region.pixels()));
  const auto pass = [&](const geo::Labels& source, auto& writer) {
    const auto stages =
        context.run("filtering", source, *backend->make_kernel(geo::Filtering{filter, source.info().bands}),
                    layout.region, geo::pixel_bytes(layout.bands), [&](const geo::Tile& tile) { writer.write(tile); });
    writer.finish();
    return stages;
  };
  const std::string sieved = staged + ".sieved.tif";
  if (sieving) {
    // GDAL gets the classes as they are read here, whatever the form of the file.
    geo::io::RasterWriter plain(staged + ".ids.tif",
                                {{layout.grid.width, layout.grid.height}, layout.region, layout.bands},
                                {false, {"TILED=NO"}});
    pass(*map, plain);
    geo::io::sieve(staged + ".ids.tif", sieved, args.number<int>(min_pixels).value(),
                   args.number<int>(connectivity).value(), context.progress("sieving"));
    std::filesystem::remove(staged + ".ids.tif");
    map = geo::io::open_map(sieved, {}, context.warnings());
  }
  geo::io::ClassMapWriter writer(staged, layout, format, geo::io::read_training_points(input));
  const geo::StageSeconds stages = pass(*map, writer);
  std::filesystem::remove(sieved);

  Summary summary{{{"output", args.text(output)},
                   {"device", backend->name()},
                   {"width", layout.grid.width},
                   {"height", layout.grid.height}}};
  conclude(summary, stages, "compute", context.seconds(), geo::counted(writer.census().pixels(), "pixel"));
  return summary;
}

Summary filter(Context& context) {
  const geo::Filter wanted = given_filter(context.args());
  if (wanted.kind == geo::FilterKind::majority) return filter_map(context, wanted);
  ImageOutput result(context, context.args().text(output));
  const auto image = open_image(context);
  const geo::RasterInfo& info = image->info();
  const geo::Filtering job{wanted, info.bands};
  const geo::Backend* backend =
      &context.devices().choose(core_seconds(wanted, info.grid.window().pixels() * info.bands.size()));
  geo::io::RasterLayout layout = image->layout_for(info.grid, job.output_bands());
  layout.colour &= wanted.kind == geo::FilterKind::median;
  return result.make(*image, *backend->make_kernel(job), backend, layout);
}

}  // namespace

Command filter_command() {
  return {"filter",
          "Smooth a raster, find its edges, or tidy a class map",
          "landsift filter median scene.tif --size 3 -o clean.tif",
          {&kind, &opt::image, &output, &size, &sigma, &threshold, &shape, &min_pixels, &connectivity, &opt::bands,
           &opt::nodata, &opt::legend, &opt::format, &opt::creation},
          filter};
}

}  // namespace landsift
