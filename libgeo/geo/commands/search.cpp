#include <ostream>

#include "geo/commands/parts.hpp"
#include "geo/features/composite/calendar.hpp"
#include "geo/io/lon_lat_box.hpp"
#include "geo/io/stac/search.hpp"
#include "geo/io/text_file.hpp"
#include "geo/io/url.hpp"
#include "geo/report/json.hpp"

namespace geo::commands {
namespace {

struct SearchCommand final : Command {
  std::string url;
  std::string collection;
  std::string area;
  std::string from;
  std::string to;
  std::optional<double> max_cloud;
  std::string output;
  std::string layer;

  SearchCommand()
      : Command({"search", "Prepare", "Search a STAC catalogue", "Ask a STAC API for the Items of an area and a time",
                 "landsift search https://example.org/stac --collection sentinel-2-l2a --area farm.gpkg --from 2024 -o "
                 "items.json"}) {
    options.add("url", url, "A STAC API, or its /search; it may have a query, such as a key")
        .positional("URL")
        .required();
    options.add("collection", collection, "The id of the Collection to search, such as sentinel-2-l2a").required();
    options.add("area", area, "A vector file or a raster, in any CRS; the box round it is searched")
        .is(Kind::raster_or_vector)
        .required();
    options.add("from", from, "The first day, such as 2024-03-01, or a month or a year; by default any").value("DATE");
    options.add("to", to, "The last day, month or year, all of which counts; by default any").value("DATE");
    options.add("max-cloud", max_cloud, "Leave out the Items whose eo:cloud_cover is higher")
        .value("PERCENT")
        .range(0, 100);
    add_output(output, Kind::file_output, "The Items, as a STAC ItemCollection in a .json file");
    add_layer(options, layer);
  }

  Summary run(Job& job) const override;
};

/// All but its box.
io::StacSearch checked_search(const SearchCommand& call) {
  if (io::url_of(call.url).empty()) throw UsageError("the URL of a STAC API starts with https:// or http://");
  if (call.collection.empty() || !is_utf8(call.collection))
    throw UsageError("{} takes the id of one of the server's Collections", option("collection"));
  if (ending_of(call.output) != ".json" && ending_of(call.output) != ".geojson")
    throw UsageError("search writes JSON; give {} a name that ends in .json", option("o"));
  const DateRange dates = parse_date_range(call.from, call.to);
  return {.url = call.url, .collection = call.collection, .from = dates.from, .to = dates.to};
}

bool is_too_cloudy(const Json& item, std::optional<double> max_cloud) {
  const Json& cover = io::member(io::member(item, "properties"), "eo:cloud_cover");
  return max_cloud && cover.is_number() && cover.get<double>() > *max_cloud;
}

void write_item_collection(const std::string& path, std::vector<Json> items) {
  LongLists lists;
  const Json features = lists.add(items.size(), [&](std::size_t i) { return std::move(items[i]); });
  const Json collection = {{"type", "FeatureCollection"}, {"features", features}, {"links", Json::array()}};
  io::write_file(path, [&](std::ostream& file) { lists.write(collection, file); });
}

Summary SearchCommand::run(Job& job) const {
  io::StacSearch terms = checked_search(*this);
  const std::string staged = job.stage(output);
  terms.box = io::lon_lat_box_of(area, layer);
  std::vector<Json> items = io::search_stac(terms);
  const std::size_t too_cloudy = std::erase_if(items, [&](const Json& item) { return is_too_cloudy(item, max_cloud); });
  if (items.empty() && too_cloudy > 0) {
    job.warnings().add("no Item is left: {} has taken away {}; raise it", option("max-cloud"),
                       counted(too_cloudy, "Item"));
  } else if (items.empty()) {
    job.warnings().add("no Item of '{}' was found; check the collection's name, the area and the dates", collection);
  }

  const auto& [west, south, east, north] = terms.box;
  Summary summary{
      {{"output", output}, {"count", items.size()}, {"too_cloudy", too_cloudy}, {"bbox", {west, south, east, north}}}};
  summary.text =
      fmt::format("Searched longitudes {:.4f} to {:.4f} and latitudes {:.4f} to {:.4f}.\n", west, east, south, north);
  if (too_cloudy > 0)
    summary.text += fmt::format("Left out {} with more cloud than {}%.\n", counted(too_cloudy, "Item"), *max_cloud);
  summary.text += fmt::format("Wrote {} to {}.\n", counted(items.size(), "Item"), output);
  write_item_collection(staged, std::move(items));
  return summary;
}

}  // namespace

std::unique_ptr<Command> make_search() { return std::make_unique<SearchCommand>(); }

}  // namespace geo::commands
