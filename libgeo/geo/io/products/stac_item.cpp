#include <algorithm>
#include <cmath>
#include <filesystem>

#include "geo/catalogue/band_names.hpp"
#include "geo/catalogue/layer_name.hpp"
#include "geo/core/error.hpp"
#include "geo/io/gdal.hpp"
#include "geo/io/products/band_files.hpp"
#include "geo/io/products/metadata.hpp"
#include "geo/io/stac/items.hpp"
#include "geo/io/stac/links.hpp"

namespace geo::io {
namespace {

namespace fs = std::filesystem;

bool is_other_layer(const std::string& key) {
  return LayerName(key).role == LayerName::Role::other || is_layer_of_a_product(key);
}

bool has_role(const Json& asset, const char* role) {
  const Json& roles = member(asset, "roles");
  return roles.is_array() && std::find(roles.begin(), roles.end(), role) != roles.end();
}

class ItemReader {
 public:
  ItemReader(const Json& item, const std::string& path, bool follows_links)
      : item_(item), properties_(member(item, "properties")), path_(path), follows_links_(follows_links) {}

  Delivery read() {
    delivery_ = {
        .name = path_, .form = Delivery::Form::item, .product = {identify(), Source::metadata}, .metadata = path_};
    for (const char* key : {"datetime", "start_datetime"}) {
      if (const auto found = find_moment(text_of(member(properties_, key))))
        delivery_.time.fall_back_on(found->moment, Source::metadata);
    }
    delivery_.version = text_of(member(item_, "id"));
    delivery_.processed = text_of(member(properties_, properties_.contains("created") ? "created" : "updated"));
    if (is_sentinel2()) delivery_.baseline = processing_baseline();
    delivery_.may_have_offset_applied = member(properties_, "earthsearch:boa_offset_applied") == false;

    std::vector<BandFile> others;
    for (const auto& [key, asset] : item_.at("assets").items()) {
      if (is_raster(asset) && !take_as_quality(key, asset)) add(key, asset, others);
    }
    // Beside a product's bands, the other assets are its angles and the like.
    const bool has_bands = !delivery_.files.empty();
    for (const BandFile& file : others) {
      if (!has_bands || (file.bands.size() == 1 && !delivery_.product)) delivery_.files.push_back(file);
    }
    if (delivery_.files.empty()) throw InputError("{} is a STAC Item without raster assets", path_);
    keep_finest();
    if (delivery_.product && !delivery_.product->reflectance) take_units_from_mtl();
    return delivery_;
  }

 private:
  static std::string stem_of(const Json& asset) {
    return fs::path(without_secrets(text_of(member(asset, "href")))).stem().string();
  }

  bool is_sentinel2() const {
    return delivery_.product && delivery_.product->units_vary == Product::UnitsVary::with_baseline;
  }

  static bool is_raster(const Json& asset) {
    const std::string type = text_of(member(asset, "type"));
    if (has_role(asset, "thumbnail") || (has_role(asset, "overview") && !has_role(asset, "data"))) return false;
    return type.find("tiff") != std::string::npos || type == "image/jp2" ||
           is_raster_name(text_of(member(asset, "href")));
  }

  std::optional<Product> identify() const {
    std::vector<std::string> names{text_of(member(item_, "id")), text_of(member(properties_, "s2:product_type"))};
    for (const Json& asset : item_.at("assets")) names.push_back(stem_of(asset));
    for (const char* key : {"platform", "constellation"}) names.push_back(text_of(member(properties_, key)));
    names.push_back(text_of(member(item_, "collection")));
    for (const std::string& name : names) {
      if (auto product = identify_product(name)) return product;
    }
    return std::nullopt;
  }

  /// Whether the asset marks clouds. The product's own layer is kept, or else one whose codes are known, or else the
  /// first.
  bool take_as_quality(const std::string& key, const Json& asset) {
    Quality found;
    for (const LayerName& name : {LayerName(key), LayerName(stem_of(asset))}) {
      if (name.role == LayerName::Role::quality && !found.layer)
        found = {.name = name.word, .layer = delivery_.layer_named(name.word)};
    }
    // A band's file may have any name, so only a known layer is told by that.
    if (!found.layer && LayerName(key).role != LayerName::Role::quality)
      found = {.name = has_role(asset, "cloud") ? key : ""};
    if (!found) return false;
    const auto rank = [&](const Quality& quality) {
      const bool is_products = delivery_.product && quality.layer && quality.layer == delivery_.product->quality;
      return std::tuple(is_products, quality.layer != nullptr, static_cast<bool>(quality));
    };
    const bool is_lacking_its_own = delivery_.product && delivery_.product->quality && !found.layer;
    if (rank(found) <= rank(delivery_.quality) || is_lacking_its_own) return true;
    delivery_.quality = found;
    delivery_.quality.path = resolve_link(asset.at("href"), path_);
    return true;
  }

  /// `others` gathers the rasters that are no single band of a known meaning.
  void add(const std::string& key, const Json& asset, std::vector<BandFile>& others) {
    BandFile file{resolve_link(asset.at("href"), path_)};

    std::size_t count = 1;
    for (const char* list : {"bands", "eo:bands", "raster:bands"}) count = std::max(count, member(asset, list).size());
    for (std::size_t band = 0; band < count; ++band) file.bands.push_back(facts_of(count == 1 ? key : "", asset, band));
    if (count == 1 && (!file.bands[0].common_name.empty() || file.bands[0].is_of_product)) {
      if (file.bands[0].common_name != "pan") delivery_.files.push_back(file);
    } else if (!is_other_layer(key) && !has_role(asset, "metadata") &&
               (has_role(asset, "data") || member(asset, "roles").empty())) {
      others.push_back(file);
    }
  }

  /// A field of a band, wherever STAC 1.0 or 1.1 puts it.
  const Json& field(const Json& asset, std::size_t band, const std::string& extension, const std::string& name) const {
    const Json& json = element(member(asset, "bands"), band);
    const std::string prefixed = extension + ':' + name;
    for (const Json* value :
         {&member(json, prefixed), &member(json, name),
          &member(element(member(asset, extension + ":bands"), band), name), &member(asset, prefixed)}) {
      if (!value->is_null()) return *value;
    }
    // What all assets share may stand in the Item's properties.
    if (name != "nodata") return member(properties_, extension == "raster" ? prefixed : "");
    return member(asset.contains(name) ? asset : properties_, name);
  }

  BandFacts facts_of(const std::string& key, const Json& asset, std::size_t band) const {
    const std::string name = text_of(field(asset, band, "eo", "name"));
    const std::string common_name = as_common_name(text_of(field(asset, band, "eo", "common_name")));
    // The sensor's own numbers come first: catalogues call B8A anything from "rededge" to "nir08".
    std::vector<std::string> texts{name, key, key.empty() ? "" : stem_of(asset), common_name, LayerName(key).word};
    std::stable_partition(texts.begin(), texts.end(),
                          [](const std::string& text) { return find_band_token(text).has_value(); });
    std::optional<BandFacts> known;
    for (const std::string& text : texts) {
      if (!known && delivery_.product && !is_other_layer(key)) known = delivery_.product->band(text);
    }
    BandFacts facts =
        known.value_or(BandFacts{name.empty() ? key : name, common_name.empty() ? as_common_name(key) : common_name});
    if (!known && !facts.common_name.empty()) facts.meaning_from = Source::metadata;
    if (const Json& micrometres = field(asset, band, "eo", "center_wavelength"); micrometres.is_number())
      facts.wavelength = micrometres;
    if (const Json& nodata = field(asset, band, "raster", "nodata"); nodata.is_number()) facts.nodata = nodata;
    set_units(facts, asset, band);
    return facts;
  }

  void set_units(BandFacts& facts, const Json& asset, std::size_t band) const {
    if (delivery_.baseline && facts.units) {
      const double one = facts.units->scale;
      facts.set_units(Units{one, sentinel2_offset(*delivery_.baseline) * one}, Source::metadata);
    }
    const Json& scale = field(asset, band, "raster", "scale");
    const Json& offset = field(asset, band, "raster", "offset");
    if (!scale.is_null() || !offset.is_null()) {
      Units units = facts.units.value_or(Units{});
      if (!scale.is_null() && scale != units.scale) units = {scale.get<double>()};
      if (!offset.is_null()) units.offset = offset;
      if (!std::isnormal(units.scale)) throw InputError("{} is damaged: it gives {} a scale of 0", path_, facts.name);
      facts.set_units(units, Source::metadata);
      facts.is_declared = true;
      if (units.scale != 1 || units.offset != 0) facts.coding = Coding::linear;
    }
    // Earth Search applies the offset to its GeoTIFFs, and declares it all the same.
    for (const char* flag : {"earthsearch:boa_offset_applied", "sentinel:boa_offset_applied"}) {
      if (facts.units && member(properties_, flag) == true && ending_of(text_of(member(asset, "href"))) != ".jp2") {
        facts.set_units(Units{facts.units->scale}, Source::metadata);
      }
    }
  }

  std::optional<double> processing_baseline() const {
    for (const char* key : {"s2:processing_baseline", "sentinel:processing_baseline", "processing:version"}) {
      const Json& value = member(properties_, key);
      if (const auto number = value.is_number() ? value.get<double>() : parse_number(text_of(value))) return number;
    }
    return std::nullopt;
  }

  /// An Item may offer a band at several resolutions, or also as JPEG 2000. The bands come in the sensor's order.
  void keep_finest() {
    if (!delivery_.product || !delivery_.files[0].bands[0].is_of_product || delivery_.files[0].bands.size() > 1) return;
    const auto order = [](const BandFile& file) {
      const BandToken token = find_band_token(file.bands[0].name).value_or(BandToken{});
      return std::tuple(token.number, token.suffix, file.bands[0].name);
    };
    std::ranges::stable_sort(delivery_.files, {}, [&](const BandFile& file) {
      const std::string stem = fs::path(without_secrets(file.path)).stem().string();
      return std::tuple(order(file), ending_of(file.path) == ".jp2", stem.ends_with("0m") ? stem : "");
    });
    const auto are_copies = [&](const BandFile& a, const BandFile& b) { return order(a) == order(b); };
    delivery_.files.erase(std::unique(delivery_.files.begin(), delivery_.files.end(), are_copies),
                          delivery_.files.end());
  }

  /// Landsat's Level-1 has no units but those of its MTL.
  void take_units_from_mtl() {
    const auto lacks_units = [](const BandFile& file) { return !file.bands[0].units; };
    for (const Json& asset : item_.at("assets")) {
      const std::string href = text_of(member(asset, "href"));
      if (!follows_links_ || !landsat_metadata_prefix(href) || std::ranges::none_of(delivery_.files, lacks_units))
        continue;
      for (const BandFile& listed : read_landsat_metadata(resolve_link(href, path_)).files) {
        for (BandFile& file : delivery_.files) {
          if (lacks_units(file) && file.bands[0].name == listed.bands[0].name) file.bands = listed.bands;
        }
      }
      return;
    }
  }

  const Json& item_;
  const Json& properties_;
  const std::string& path_;
  bool follows_links_;
  Delivery delivery_;
};

Delivery delivery_of(const StacItem& item, bool follows_links) try {
  return ItemReader(item.json, item.document, follows_links).read();
} catch (const Json::exception& error) {
  fail_on_json(item.document, error);
}

}  // namespace

std::optional<Delivery> read_stac_item(const std::string& path, bool follow_links) {
  if (!follow_links) {
    const auto item = read_lone_stac_item(path);
    return item ? std::optional(delivery_of(*item, false)) : std::nullopt;
  }
  const auto items = find_stac_items(path);
  if (!items) return std::nullopt;
  if (items->size() == 1) return delivery_of(items->front(), true);
  const bool is_in_one_file = items->back().document == path;
  if (is_in_one_file && items->front().json["assets"].size() == 1) return std::nullopt;  // GDAL makes a mosaic of those
  throw InputError("{} holds {} STAC Items; give one of them, or {} to combine them", path, items->size(),
                   option("period"));
}

std::vector<Delivery> read_stac_items(const std::string& path, const std::function<bool(Date)>& follows_links) {
  const auto items = find_stac_items(path);
  if (!items) return {};
  std::vector<Delivery> all;
  for (const StacItem& whole : *items) {
    const std::vector<StacItem> dates = split_by_date(whole);
    for (const StacItem& item : dates) {
      Delivery& delivery = all.emplace_back(delivery_of(item, false));
      if (!delivery.time || follows_links(delivery.time->date)) delivery = delivery_of(item, true);
      const std::string id = text_of(member(item.json, "id"));
      if (items->size() > 1)
        delivery.name = fmt::format("{} in {}", id.empty() ? std::to_string(all.size()) : id, path);
      if (dates.size() > 1) delivery.name = fmt::format("{} of {}", moment_text(*delivery.time), delivery.name);
    }
  }
  return all;
}

}  // namespace geo::io
