#include "geo/io/raster/mask_codes.hpp"

#include <cmath>
#include <filesystem>
#include <set>

#include "geo/catalogue/band_names.hpp"
#include "geo/catalogue/delivery.hpp"
#include "geo/catalogue/layer_name.hpp"
#include "geo/catalogue/product.hpp"
#include "geo/io/raster/raster_file.hpp"
#include "geo/io/table.hpp"
#include "geo/io/vector/features.hpp"

namespace geo::io {
namespace {

[[noreturn]] void ask_for_codes(const std::string& mask, const std::string& why) {
  throw InputError("the codes of the mask {} are not known, and {}; say which to hide with {}, such as 1 or 0", mask,
                   why, option("mask-values"));
}

/// Whether it names what is to be hidden, rather than what is to be kept.
bool names_bad_pixels(const std::string& name) {
  static const std::set<std::string> words_of_bad{"qa",  "qa60", "qc",      "bqa",     "flag",     "flags",
                                                  "udm", "bad",  "invalid", "exclude", "excluded", "exclusion"};
  static const std::set<std::string> words_of_good{"no", "non", "not", "valid", "good", "without"};
  const std::string whole = casefold(name);
  const auto says = [&](const char* part) { return whole.find(part) != std::string::npos; };
  const auto has_word = [&](const std::set<std::string>& words) {
    return std::ranges::any_of(words_of(name), [&](const std::string& word) { return words.contains(word); });
  };
  if (has_word(words_of_good) || std::ranges::any_of(std::array{"free", "clear", "nocloud", "cloudless"}, says))
    return false;
  return has_word(words_of_bad) || std::ranges::any_of(std::array{"cloud", "shadow", "clm", "cld"}, says);
}

}  // namespace

int band_of_mask(const RasterFile& file, const MaskSpec& spec) {
  const RasterInfo& info = file.info();
  if (!spec.band.empty()) {
    if (const auto band = choose_band(names_of(info.bands), spec.band)) return *band;
    throw UsageError("{}: the mask {} has {}", option("mask-band", spec.band), info.name,
                     counted(info.bands.size(), "band"));
  }
  const std::vector<int> bands = file.bands_without_alpha();
  const auto effect = [&](double value) { return spec.has_codes() ? value : value == 0; };
  for (const int band : std::span(bands).subspan(std::min<std::size_t>(1, bands.size()))) {
    if (std::ranges::equal(file.sample_values(0), file.sample_values(band), {}, effect, effect)) continue;
    throw InputError("the mask {} has {} bands that differ; choose one with {}", info.name, bands.size(),
                     option("mask-band"));
  }
  return 0;
}

const QualityLayer* quality_layer_named(const std::string& path) {
  const std::string stem = stem_or_variable(path);
  const LayerName name(stem);
  if (name.role != LayerName::Role::quality) return nullptr;
  return Delivery{.product = {identify_product(stem), Source::name}}.layer_named(name.word);
}

const QualityLayer* quality_layer_of(const RasterFile& file, std::optional<int> band, const MaskSpec& spec) {
  const RasterInfo& info = file.info();
  if (spec.has_codes()) return nullptr;
  const QualityLayer* of_file = quality_layer_named(info.name);
  if (!band) return of_file && of_file->rules.size() > 1 ? of_file : nullptr;
  const bool is_alone = info.bands.size() == 1;
  const LayerName described(info.bands[*band].name);
  const QualityLayer* layer = layer_known_by_name(described.word);
  if (!layer && is_alone) layer = of_file;
  if (layer) return layer->rules.size() == 1 ? layer : nullptr;

  const LayerName of_stem(is_alone ? stem_or_variable(info.name) : "");
  const std::string& word = described.role == LayerName::Role::quality ? described.word : of_stem.word;
  return is_told_by_codes(word) ? layer_by_codes(word, file.sample_values(*band)) : nullptr;
}

void check_name_of_plain_mask(const std::string& path, const std::string& band_name) {
  const std::filesystem::path file = without_secrets(path);
  const std::string stem = file.stem().string();
  const bool is_only_a_date = stem.find_first_not_of("0123456789-_.T") == std::string::npos;
  const std::string name = is_only_a_date ? file.parent_path().filename().string() : stem;
  if (names_bad_pixels(name) || names_bad_pixels(band_name)) ask_for_codes(path, "its name suggests that 0 is clear");
}

void check_plain_mask(const RasterFile& file, int band) {
  const RasterInfo& info = file.info();
  check_name_of_plain_mask(info.name, info.bands[band].name);
  std::set<double> values;
  bool has_nodata = false;
  for (const double value : file.sample_values(band)) {
    const bool is_nodata = value == info.bands[band].nodata || !std::isfinite(value);
    has_nodata |= is_nodata;
    if (!is_nodata) values.insert(value);
  }
  const bool has_zero = values.erase(0) > 0;
  // A raster of any values may serve for its outline, if it has one.
  constexpr std::size_t most_codes = 64;
  const bool is_outline = !has_zero && (has_nodata || values.size() > most_codes);
  if (values.size() > 1 && !is_outline)
    ask_for_codes(info.name,
                  fmt::format("it has values from {:.6g} to {:.6g}", has_zero ? 0 : *values.begin(), *values.rbegin()));
}

void check_masks_of_series(const std::vector<std::string>& paths, const MaskSpec& spec) {
  constexpr std::size_t most_files = 12;
  if (spec.has_codes()) return;
  std::size_t zeros = 0;
  std::size_t all = 0;
  for (std::size_t i = 0; i < paths.size(); i += 1 + paths.size() / most_files) {
    if (is_vector_file(paths[i])) return;
    const RasterFile file(paths[i]);
    if (quality_layer_of(file, std::nullopt, spec)) return;
    const int band = band_of_mask(file, spec);
    if (quality_layer_of(file, band, spec) || file.info().bands[band].nodata == 0) return;
    const std::vector<double> values = file.sample_values(band);
    zeros += std::ranges::count(values, 0);
    all += values.size();
  }
  if (2 * zeros > all) ask_for_codes(spec.path, "most of it is 0, which suggests that 0 is clear");
}

}  // namespace geo::io
