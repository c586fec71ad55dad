#include "geo/jobs/filter.hpp"
#include "command.hpp"
#include "geo/commands/summary/summary.hpp"
#include "geo/core/text.hpp"
#include "options/inputs.hpp"

namespace landsift::commands::filter {
namespace {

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

  if (name == "sieve") return {};
  using enum geo::FilterKind;
  const std::map<std::string, geo::FilterKind> kinds{
      {"median", median}, {"mean", mean}, {"stddev", stddev}, {"log", log}, {"majority", majority}};
  if (edge != gradients.end())
    return {.kind = geo::FilterKind::gradient,
            .gradient = static_cast<geo::math::Gradient>(edge - gradients.begin()),
            .threshold = args.number<float>(threshold)};

  return {.kind = kinds.at(name),
          .size = side,
          .sigma = args.number<double>(sigma).value(),
          .disc = args.text(shape) == "disc",
          .threshold = args.number<float>(threshold)};
}

Summary run_filter(geo::Engine& engine, const Arguments& args) {
  jobs::FilterOptions options{job_options(args),
                              image_spec(args),
                              jobs::RasterOutput{args.text(output), raster_format(args)},
                              given_filter(args),
                              {},
                              args.text(opt::legend)};
  if (args.given(min_pixels))
    options.sieve = {args.number<int>(min_pixels).value(), args.number<int>(connectivity).value()};
  const jobs::RasterResult result = jobs::filter(engine, options);
  return summarise_raster(args.text(output), result,
                          result.census ? geo::counted(result.census->pixels(), "pixel") : describe_image(result));
}

}  // namespace

Command command() {
  return {"filter",
          "Smooth a raster, find its edges, or tidy a class map",
          "landsift filter median scene.tif --size 3 -o clean.tif",
          {&kind, &opt::image, &output, &size, &sigma, &threshold, &shape, &min_pixels, &connectivity, &opt::bands,
           &opt::nodata, &opt::legend, &opt::encoding, &opt::format, &opt::creation},
          run_filter};
}

}  // namespace landsift::commands::filter
