#include "geo/jobs/search.hpp"
#include "command.hpp"
#include "geo/commands/summary/summary.hpp"
#include "geo/core/text.hpp"
#include "options/common.hpp"
#include "options/series.hpp"

namespace landsift::commands::search {
namespace {

const Option url{.name = "url",
                 .kind = Kind::text,
                 .value_name = "URL",
                 .help = "A STAC API, or its /search; it may have a query, such as a key",
                 .positional = true,
                 .required = true};
const Option collection{.name = "collection",
                        .kind = Kind::text,
                        .value_name = "NAME",
                        .help = "The id of the Collection to search, such as sentinel-2-l2a",
                        .required = true};
const Option area{.name = "area",
                  .kind = Kind::raster_or_vector,
                  .value_name = "FILE",
                  .help = "A vector file or a raster, in any CRS; the box round it is searched",
                  .required = true};
const Option from = opt::from.with_help("The first day, such as 2024-03-01, or a month or a year; by default any");
const Option to = opt::to.with_help("The last day, month or year, all of which counts; by default any");
const Option max_cloud{.name = "max-cloud",
                       .kind = Kind::number,
                       .value_name = "PERCENT",
                       .help = "Leave out the Items whose eo:cloud_cover is higher",
                       .minimum = 0,
                       .maximum = 100};
const Option output = opt::output(Kind::file_output, "The Items, as a STAC ItemCollection in a .json file");

Summary run_search(geo::Engine& engine, const Arguments& args) {
  const std::string path = args.text(output);
  const jobs::SearchResult result = jobs::search(
      engine, {job_options(args), args.text(url), args.text(collection), args.text(area), args.text(opt::layer),
               args.text(from), args.text(to), args.number<double>(max_cloud), path});
  const auto& [west, south, east, north] = result.box;
  Summary summary{{{"output", path},
                   {"count", result.count},
                   {"too_cloudy", result.too_cloudy},
                   {"bbox", {west, south, east, north}}}};
  summary.text =
      fmt::format("Searched longitudes {:.4f} to {:.4f} and latitudes {:.4f} to {:.4f}.\n", west, east, south, north);
  if (result.too_cloudy > 0)
    summary.text += fmt::format("Left out {} with more cloud than {}%.\n", geo::counted(result.too_cloudy, "Item"),
                                args.text(max_cloud));
  summary.text += fmt::format("Wrote {} to {}.\n", geo::counted(result.count, "Item"), path);
  return summary;
}

}  // namespace

Command command() {
  return {
      "search",
      "Ask a STAC API for the Items of an area and a time",
      "landsift search https://example.org/stac --collection sentinel-2-l2a --area farm.gpkg --from 2024 -o items.json",
      {&url, &collection, &area, &from, &to, &max_cloud, &output, &opt::layer},
      run_search};
}

}  // namespace landsift::commands::search
