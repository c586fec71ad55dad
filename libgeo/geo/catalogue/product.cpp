#include "geo/catalogue/product.hpp"

#include <algorithm>
#include <deque>
#include <mutex>
#include <regex>
#include <set>

#include "geo/catalogue/band_names.hpp"
#include "geo/catalogue/product_table.hpp"
#include "geo/core/text.hpp"

namespace geo {
namespace {

/// Compiling all patterns would add 5 ms to every run, so each is compiled when a name first starts as it does.
class ProductPattern {
 public:
  ProductPattern(const std::string& text, const Product& row) : text_(text), row_(row) {
    const std::size_t first = text.find_first_not_of('(');
    start_ = text.substr(first, text.find_first_of("[(\\.", first) - first);
  }

  const Product& row() const { return row_; }

  /// Whether `name` matches from `at` on.
  bool matches(const std::string& name, std::size_t at, std::smatch& found) const {
    if (name.compare(at, start_.size(), start_) != 0) return false;
    // A pattern with one fixed letter has a digit soon after it, as in LC08, MOD13 and T33.
    if (start_.size() == 1 && name.find_first_of("0123456789", at) > at + 3) return false;
    std::call_once(is_compiled_, [&] { compiled_ = std::regex(text_); });
    const auto begin = name.begin() + static_cast<std::ptrdiff_t>(at);
    return std::regex_search(begin, name.end(), found, compiled_, std::regex_constants::match_continuous);
  }

 private:
  const std::string& text_;
  const Product& row_;
  std::string start_;
  mutable std::once_flag is_compiled_;
  mutable std::regex compiled_;
};

const std::deque<ProductPattern>& product_patterns() {
  static const std::deque<ProductPattern> all = [] {
    std::deque<ProductPattern> patterns;
    for (const Product& product : product_table()) {
      for (const std::string& text : product.patterns) patterns.emplace_back(text, product);
    }
    return patterns;
  }();
  return all;
}

/// Earth Engine calls the bands of Landsat's Collection 2 SR_B4 and ST_B10, as the ends of its files' names do.
std::optional<Product> identify_landsat_by_bands(const std::set<std::string>& names) {
  const auto has = [&](const char* name) { return names.contains(name); };
  if (std::ranges::none_of(names, [](const std::string& name) { return name.size() == 5 && name.starts_with("sr_b"); }))
    return std::nullopt;
  if (has("sr_b6") || has("st_b10") || has("sr_qa_aerosol")) return any_landsat_level_2(8);
  const bool has_all_of_tm = std::ranges::all_of(std::array{"sr_b1", "sr_b2", "sr_b3", "sr_b4", "sr_b5", "sr_b7"}, has);
  return any_landsat_level_2(has("st_b6") || has("sr_cloud_qa") || has_all_of_tm ? 7 : 0);
}

std::optional<Product> identify_sentinel2_by_bands(const std::set<std::string>& names) {
  std::set<int> numbers;
  bool has_8a = false;
  for (const std::string& name : names) {
    const auto token = find_band_token(name);
    if (!token) continue;
    numbers.insert(token->number);
    has_8a |= token->number == 8 && token->suffix == "A";
  }
  if (numbers.empty() || *numbers.rbegin() > 12) return std::nullopt;
  Product product = any_sentinel2();
  if (has_8a || names.contains("scl") || names.contains("qa60")) return product;

  // Landsat has no B12, and its B8 is panchromatic. Bands that are merely counted have no gaps.
  const auto has = [&](int number) { return numbers.contains(number); };
  if (has(10) || !has(4) || !has(8)) return std::nullopt;
  if (!has(11) && !has(12) && (has(1) || has(5))) return std::nullopt;
  // That tells the sensor, but too little of the files' origin to tell their units.
  return Product{.name = product.name, .bands = product.bands};
}

}  // namespace

BandFacts Product::facts_of(const SensorBand& band) const {
  BandFacts facts{.name = band.name, .common_name = band.common_name, .meaning_from = Source::table, .coding = coding};
  facts.nodata = is_modis() && facts.name.ends_with("VI") ? -3000 : nodata;
  facts.is_of_product = true;
  facts.set_units(facts.is_thermal() ? temperature : reflectance, Source::table);
  facts.has_unknown_offset = units_vary != UnitsVary::never;
  facts.on_request = facts.is_thermal() && temperature;
  return facts;
}

std::optional<BandFacts> Product::band(const std::string& text) const {
  const auto token = find_band_token(text);
  const std::string common_name = token ? "" : as_common_name(text);
  const auto is_meant = [&](const SensorBand& sensor_band) {
    if (!token)
      return casefold(text) == casefold(sensor_band.name) ||
             (!common_name.empty() && common_name == sensor_band.common_name);
    const BandToken known = find_band_token(sensor_band.name).value_or(BandToken{});
    return known.number == token->number && (known.suffix == "A") == (token->suffix == "A");
  };
  const auto found = std::ranges::find_if(bands, is_meant);
  if (found == bands.end()) return std::nullopt;
  BandFacts facts = facts_of(*found);
  if (token) facts.name = token->text;
  return facts;
}

bool Product::stores(PixelType type) const {
  switch (types) {
    case Types::any_integers: return is_integer(type);
    case Types::int16: return type == PixelType::int16;
    case Types::floats: return !is_integer(type);
    default: return is_integer(type) && size_of(type) > 1;
  }
}

const QualityLayer* Product::layer_named(const std::string& word) const {
  if (!quality) return nullptr;
  return casefold(quality->name) == word || layer_known_by_name(word) == quality ? quality : nullptr;
}

std::optional<Product> identify_product(const std::string& name) {
  constexpr std::size_t longest_name = 255;  // std::regex takes stack for each letter
  const std::string text = casefold(name).substr(0, longest_name);
  std::vector<std::size_t> word_starts;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (at == 0 || !std::isalnum(static_cast<unsigned char>(text[at - 1]))) word_starts.push_back(at);
  }
  for (const ProductPattern& pattern : product_patterns()) {
    for (const std::size_t start : word_starts) {
      std::smatch found;
      if (!pattern.matches(text, start, found)) continue;
      Product product = pattern.row();
      product.name = found.format(product.name);
      if (product.is_modis()) product.name = in_capitals(product.name);
      return product;
    }
  }
  return std::nullopt;
}

std::optional<Product> identify_by_bands(const std::vector<std::string>& names) {
  std::set<std::string> folded;
  for (const std::string& name : names) folded.insert(casefold(name));
  if (auto landsat = identify_landsat_by_bands(folded)) return landsat;
  return identify_sentinel2_by_bands(folded);
}

std::optional<double> baseline_in_name(const std::string& path) {
  static const std::regex name(R"(_MSIL[12][AC]_\d{8}T\d{6}_N(0\d{3})_)", std::regex::icase);  // N9999 tells nothing
  std::optional<double> innermost;
  for (std::sregex_iterator found(path.begin(), path.end(), name), end; found != end; ++found)
    innermost = std::stoi(found->str(1)) / 100.0;
  return innermost;
}

bool is_embedding_axis(const std::string& name) {
  return name.size() == 3 && name >= "A00" && name <= "A63" && name[2] >= '0' && name[2] <= '9';
}

}  // namespace geo
