#include "geo/jobs/search.hpp"

#include <ostream>

#include "geo/features/composite/calendar.hpp"
#include "geo/io/stac/search.hpp"
#include "geo/io/text_file.hpp"
#include "geo/io/url.hpp"
#include "geo/report/json.hpp"

namespace geo::jobs {
namespace {

/// All but its box.
io::StacSearch checked_search(const SearchOptions& options) {
  if (io::url_of(options.url).empty()) throw UsageError("the URL of a STAC API starts with https:// or http://");
  if (options.collection.empty() || !is_utf8(options.collection))
    throw UsageError("--collection takes the id of one of the server's Collections");
  if (ending_of(options.output) != ".json" && ending_of(options.output) != ".geojson")
    throw UsageError("search writes JSON; give -o a name that ends in .json");
  const DateRange dates = parse_date_range(options.from, options.to);
  return {.url = options.url, .collection = options.collection, .from = dates.from, .to = dates.to};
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

void warn_of_no_items(const SearchOptions& options, const SearchResult& result, Warnings& warnings) {
  if (result.too_cloudy > 0) {
    warnings.add("no Item is left: --max-cloud has taken away {}; raise it", counted(result.too_cloudy, "Item"));
  } else {
    warnings.add("no Item of '{}' was found; check the collection's name, the area and the dates", options.collection);
  }
}

}  // namespace

SearchResult search(Engine& engine, const SearchOptions& options) {
  io::StacSearch terms = checked_search(options);
  return run_job(engine, "search", options.job, {.overlays = {options.area}}, [&](Job& job) {
    const std::string staged = job.stage(options.output);
    terms.box = io::lon_lat_box_of(options.area, options.layer);
    std::vector<Json> items = io::search_stac(terms);
    const std::size_t too_cloudy =
        std::erase_if(items, [&](const Json& item) { return is_too_cloudy(item, options.max_cloud); });
    const SearchResult result{items.size(), too_cloudy, terms.box};
    if (items.empty()) warn_of_no_items(options, result, job.warnings());
    write_item_collection(staged, std::move(items));
    return result;
  });
}

}  // namespace geo::jobs
