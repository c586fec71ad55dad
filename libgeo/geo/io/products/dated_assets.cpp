#include "geo/io/stac/items.hpp"

#include <map>

#include "geo/catalogue/layer_name.hpp"
#include "geo/catalogue/product.hpp"
#include "geo/io/products/band_files.hpp"

namespace geo::io {

std::vector<StacItem> split_by_date(const StacItem& item) {
  std::map<Moment, StacItem> by_moment;
  const bool is_one_scene = identify_product(text_of(member(item.json, "id"))).has_value();
  for (const auto& [key, asset] : item.json.at("assets").items()) {
    const std::string href = text_of(member(asset, "href"));
    if (!is_raster_name(href) && text_of(member(asset, "type")).find("tiff") == std::string::npos) continue;
    std::optional<NamedMoment> found;
    for (const std::string& text : {text_of(member(asset, "datetime")), text_of(member(asset, "start_datetime")), key,
                                    is_one_scene ? "" : stem_or_variable(href)}) {
      if (!found) found = find_moment(text);
    }
    if (!found) continue;
    const auto [dated, is_new] = by_moment.try_emplace(found->moment);
    Json& json = dated->second.json;
    if (is_new) {
      json = {{"id", text_of(member(item.json, "id"))}, {"properties", member(item.json, "properties")}};
      if (!json["properties"].is_object()) json["properties"] = Json::object();
      json["properties"]["datetime"] = join(split(moment_text(found->moment), " at"), "T");
      dated->second.document = item.document;
    }
    // Keys such as ndvi_20240601 or t3 must come out alike on each date.
    const LayerName in_key(key);
    const LayerName in_file(stem_or_variable(href));
    std::string name = in_key.moment ? without_moment(key) : in_key.word;
    if (name.empty() || in_key.role == LayerName::Role::image) name = in_file.word.empty() ? name : in_file.word;
    const bool is_repeated = member(json, "assets").contains(name);
    json["assets"][is_repeated ? key : name] = asset;
  }
  const bool has_several_days = !by_moment.empty() && by_moment.begin()->first.date != by_moment.rbegin()->first.date;
  if (!has_several_days) return {item};
  std::vector<StacItem> items;
  items.reserve(by_moment.size());
  for (auto& [moment, own] : by_moment) items.push_back(std::move(own));
  return items;
}

}  // namespace geo::io
