#include "geo/catalogue/band_catalogue.hpp"

#include <map>
#include <set>

#include "geo/catalogue/band_names.hpp"
#include "geo/catalogue/layer_name.hpp"
#include "geo/catalogue/product_table.hpp"

namespace geo {
namespace {

/// A product whose files are the user's own stacks, by its name and by the names of its bands.
Fact<Product> product_of_stack(const Fact<Product>& by_name, const std::vector<std::string>& names) {
  std::optional<Product> by_bands = identify_by_bands(names);
  if (!by_name) return {by_bands, Source::file};
  const bool tells_level = by_bands && by_bands->is_landsat() && by_name->is_landsat() && !by_name->reflectance;
  if (!tells_level) return by_name;
  by_bands->bands = by_name->bands;
  by_bands->name = by_name->name.substr(0, std::string_view("Landsat 8").size()) + " Level-2";
  return {by_bands, Source::file};
}

/// A stack has its product's units only if the names say exactly which product that is.
void set_units_of_stacked(BandFacts& facts, const Delivery& delivery) {
  const Product& product = *delivery.product;
  facts.nodata.reset();
  if (product.units_vary == Product::UnitsVary::with_baseline && delivery.baseline && facts.units) {
    facts.set_units(Units{facts.units->scale, sentinel2_offset(*delivery.baseline) * facts.units->scale}, Source::name);
  } else if (product.units_vary != Product::UnitsVary::never) {
    facts.set_units(std::nullopt, Source::unknown);
  }
  facts.has_unknown_offset = false;
  facts.on_request = false;
}

}  // namespace

BandCatalogue::BandCatalogue(std::string name, std::vector<Delivery> deliveries)
    : deliveries_(std::move(deliveries)), name_(std::move(name)) {}

BandCatalogue::BandCatalogue(std::string name, const std::vector<Band>& bands)
    : deliveries_(1), name_(std::move(name)) {
  for (const Band& band : bands) {
    entries_.push_back({.band = static_cast<int>(entries_.size()), .stored = band});
    entries_.back().facts.common_name = band.common_name;
  }
  complete();
}

std::vector<Band> bands_of_columns(const std::vector<std::string>& names) {
  std::vector<Band> bands;
  for (const std::string& name : names) {
    const PeriodInName parts = period_in_name(name);
    bands.push_back({.name = name,
                     .type = PixelType::float32,
                     .common_name = as_common_name(name),
                     .period = parts.period,
                     .course = parts.course});
  }
  return bands;
}

void BandCatalogue::complete() {
  if (entries_.empty()) return;
  bands_.resize(entries_.size());
  name_bands();
  for (int delivery = 0; delivery < std::ssize(deliveries_); ++delivery) identify_stack(delivery);
  name_by_wavelengths();
  for (int position = 0; position < std::ssize(bands_); ++position) describe(position);
}

void BandCatalogue::name_bands() {
  std::vector<std::string> in_file_names;
  std::map<std::string, int> description_counts;
  std::map<std::string, int> stem_counts;
  std::map<std::string, int> word_counts;
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    const Entry& entry = entries_[i];
    const bool is_named_by_item = deliveries_[entry.delivery].form == Delivery::Form::item && !entry.facts.name.empty();
    bands_[i].name = is_named_by_item || !entry.stored ? entry.facts.name : entry.stored->name;
    const LayerName file(entry.stem);
    const bool has_band_word = file.role == LayerName::Role::band && !file.is_index();
    in_file_names.push_back(has_band_word && entry.facts.meaning_from != Source::name ? file.word : entry.facts.name);
    ++description_counts[bands_[i].name];
    ++stem_counts[entry.stem];
    ++word_counts[in_file_names.back()];
  }
  const bool has_several_files = entries_.back().file > 0;
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    std::string& name = bands_[i].name;
    const std::string& word = in_file_names[i];
    const std::string& stem = entries_[i].stem;
    // A description that several files share, such as "Band 1", names nothing.
    const bool yields_to_word = is_placeholder(name) && entries_[i].facts.meaning_from == Source::name;
    if (!name.empty() && description_counts[name] == 1 && !yields_to_word) continue;
    if (!word.empty() && (find_band_token(word) || word_counts[word] == 1)) {
      name = word;
    } else if (has_several_files && !stem.empty() && stem_counts[stem] == 1) {
      name = stem;
    }
  }
}

void BandCatalogue::identify_stack(int index) {
  Delivery& delivery = deliveries_[index];
  std::vector<int> positions;
  std::vector<std::string> names;
  for (int position = 0; position < std::ssize(entries_); ++position) {
    if (entries_[position].delivery != index) continue;
    if (entries_[position].facts.is_of_product) return;
    positions.push_back(position);
    names.push_back(bands_[position].name);
  }
  if (delivery.product && delivery.product->is_one_file) {
    const Product& product = *delivery.product;
    if (positions.size() == product.bands.size()) {
      for (std::size_t i = 0; i < positions.size(); ++i) {
        entries_[positions[i]].facts = product.facts_of(product.bands[i]);
        if (is_placeholder(names[i])) bands_[positions[i]].name = product.bands[i].name;
      }
      return;
    }
    delivery.product = {};  // it was only named after one
  }
  // "Band 3" is a place in the file, and need not be the sensor's B3. A date tells of a stack of many scenes.
  for (std::string& name : names) {
    if (is_placeholder(name) || !period_in_name(name).period.empty()) name.clear();
  }
  delivery.product = product_of_stack(delivery.product, names);
  for (std::size_t i = 0; delivery.product && i < positions.size(); ++i) {
    Entry& entry = entries_[positions[i]];
    const LayerName layer(names[i]);
    const bool is_modis_layer =
        delivery.product->is_modis() && layer.role == LayerName::Role::band;  // such as _250m_16_days_NDVI
    auto facts = names[i].empty() ? std::nullopt : delivery.product->band(is_modis_layer ? layer.word : names[i]);
    if (!facts) continue;
    set_units_of_stacked(*facts, delivery);
    if (entry.facts.is_declared) {
      entry.facts.common_name = facts->common_name;
    } else {
      entry.facts = *facts;
    }
    entry.is_own_work = true;
  }
}

void BandCatalogue::name_by_wavelengths() {
  std::vector<double> wavelengths;
  std::set<std::string> taken;
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    const Entry& entry = entries_[i];
    const std::string known =
        entry.facts.common_name.empty() ? as_common_name(bands_[i].name) : entry.facts.common_name;
    taken.insert(known);
    const double wavelength =
        entry.facts.wavelength > 0 || !entry.stored ? entry.facts.wavelength : entry.stored->wavelength;
    wavelengths.push_back(known.empty() ? wavelength : 0);
  }
  for (const auto& [common_name, position] : common_names_of_wavelengths(wavelengths)) {
    if (taken.contains(common_name)) continue;
    entries_[position].facts.common_name = common_name;
    entries_[position].facts.meaning_from = Source::wavelength;
  }
}

/// What the file itself says comes before the table of products, and after a STAC Item.
void BandCatalogue::take_stored(int position) {
  Entry& entry = entries_[position];
  BandFacts& facts = entry.facts;
  const Band& stored = entry.stored.value();
  const Delivery& delivery = delivery_of(position);
  Band& band = bands_[position];
  band = {band.name, stored.type, stored.nodata, stored.scale, stored.offset};
  if (stored.has_units()) band.units_from = Source::file;

  const bool is_in_its_type = delivery.product ? delivery.product->stores(stored.type) : Product().stores(stored.type);
  if (!is_in_its_type) {
    entry.is_own_work = true;
    facts.coding = Coding::linear;
    if (!facts.is_declared) facts.set_units(std::nullopt, Source::unknown);
    if (delivery.form != Delivery::Form::item) facts.nodata.reset();
  }
  if (!is_in_its_type || stored.has_units()) facts.has_unknown_offset = false;
  const bool has_divisor = delivery.product && delivery.product->is_modis() && stored.scale > 1;
  if (has_divisor) {
    facts.set_units(Units{1 / stored.scale, -stored.offset / stored.scale}, Source::table);
  } else if (facts.units && stored.has_units() && !facts.is_declared) {
    facts.set_units(Units{stored.scale, stored.offset}, Source::metadata);
    facts.coding = Coding::linear;
  }
  if (stored.type == PixelType::int8 && is_embedding_axis(band.name))
    facts = {.units = Units{}, .units_from = Source::table, .coding = Coding::embedding, .nodata = embedding_nodata};
}

void BandCatalogue::describe(int position) {
  if (entries_[position].stored) take_stored(position);
  const BandFacts& facts = entries_[position].facts;
  Band& band = bands_[position];
  if (facts.coding != Coding::linear) band.type = PixelType::float32;
  band.common_name = facts.common_name.empty() ? as_common_name(band.name) : facts.common_name;
  if (!band.common_name.empty())
    band.meaning_from = facts.meaning_from == Source::unknown ? Source::name : facts.meaning_from;
  if (!band.nodata) band.nodata = facts.nodata;
  if (facts.units) set_units(position, *facts.units, facts.units_from);
  band.has_unknown_offset = facts.has_unknown_offset;
  const PeriodInName parts = period_in_name(band.name);
  std::tie(band.period, band.course) = std::tie(parts.period, parts.course);
}

void BandCatalogue::find_quality_bands(bool also_unknown) {
  if (bands_.size() < 2) return;
  const auto first_band = std::ranges::find_if(entries_, [](const Entry& entry) {
    return LayerName(entry.stem).role != LayerName::Role::quality && !is_layer_of_a_product(entry.stem);
  });
  for (int position = 0; position < std::ssize(bands_); ++position) {
    Entry& own = entries_[position];
    const bool is_file_of_its_own = own.stem == bands_[position].name;
    const bool is_one_of_many_dates = !bands_[position].period.empty() && !is_file_of_its_own;
    if (own.facts.is_of_product || is_one_of_many_dates) continue;
    const LayerName name(bands_[position].name);
    // A layer's own file that is given beside band files is for those.
    const bool is_beside_bands =
        is_file_of_its_own && deliveries_[own.delivery].files.size() == 1 && first_band != entries_.end();
    Delivery& delivery = deliveries_[is_beside_bands ? first_band->delivery : own.delivery];
    if (delivery.product && is_layer_of_a_product(bands_[position].name)) own.facts.on_request = true;

    if (name.role != LayerName::Role::quality) continue;
    const QualityLayer* layer = delivery.layer_named(name.word);
    if (!layer && !name.family.empty() && !is_file_of_its_own) continue;
    const bool may_be_known = is_told_by_codes(name.word);
    if (!layer && !may_be_known && !(also_unknown && is_integer(bands_[position].type))) continue;
    own.facts.on_request = true;
    // Earth Engine's QA60 is empty for some years, and is a last resort.
    const bool is_better = layer && (!delivery.quality.layer || delivery.quality.layer == &quality::sentinel2_qa60);
    const bool is_one_band = !layer || layer->rules.size() == 1;
    if (is_one_band && (!delivery.quality || is_better))
      delivery.quality = {.name = name.word, .position = position, .layer = layer, .needs_codes = also_unknown};
  }
}

void BandCatalogue::set_units(int position, Units units, Source source) {
  Band& band = bands_[position];
  std::tie(band.scale, band.offset, band.units_from) = std::tie(units.scale, units.offset, source);
  band.has_unknown_offset = false;
}

void BandCatalogue::override_units(const std::vector<int>& positions, std::optional<double> scale,
                                   std::optional<double> offset) {
  if (!scale && !offset) return;
  for (const int position : positions) {
    const Band& band = bands_[position];
    set_units(position, {scale.value_or(band.scale), offset.value_or(band.offset)}, Source::user);
  }
}

void BandCatalogue::keep_stored(int position) {
  const Band& stored = entries_[position].stored.value();
  set_units(position, {stored.scale, stored.offset}, stored.has_units() ? Source::file : Source::unknown);
  stop_decoding(position);
}

void BandCatalogue::stop_decoding(int position) {
  entries_[position].facts.coding = Coding::linear;
  bands_[position].type = entries_[position].stored.value().type;
}

bool BandCatalogue::is_as_delivered(const Delivery& delivery) const {
  return std::ranges::any_of(entries_, [&](const Entry& entry) {
    return &deliveries_[entry.delivery] == &delivery && entry.facts.is_of_product && !entry.is_own_work;
  });
}

std::string BandCatalogue::product() const {
  std::vector<std::string> names;
  for (const Entry& entry : entries_) {
    // A map that is named after a product has none of its bands.
    const Fact<Product>& product = deliveries_[entry.delivery].product;
    const bool is_its_band = product && (entry.facts.is_of_product || entry.facts.meaning_from == Source::metadata);
    if (is_its_band && std::ranges::count(names, product->name) == 0) names.push_back(product->name);
  }
  if (std::ranges::any_of(entries_, [](const Entry& entry) { return entry.facts.coding == Coding::embedding; }))
    names.emplace_back(embeddings_name);
  return join(names, " and ");
}

std::optional<Date> BandCatalogue::date() const {
  std::set<Date> dates;
  for (const Delivery& delivery : deliveries_) {
    if (delivery.time && !delivery.time->is_month) dates.insert(delivery.time->date);
  }
  // The files of a folder may be dates of one band.
  for (const Entry& entry : entries_) {
    const auto date = deliveries_[entry.delivery].product ? std::nullopt : find_date(entry.stem);
    if (date) dates.insert(*date);
  }
  return dates.size() == 1 ? std::optional(*dates.begin()) : std::nullopt;
}

}  // namespace geo
