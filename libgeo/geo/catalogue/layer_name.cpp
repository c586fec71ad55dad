#include "geo/catalogue/layer_name.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "geo/catalogue/band_names.hpp"
#include "geo/core/text.hpp"
#include "geo/platform/paths.hpp"

namespace geo {
namespace {

using Words = std::vector<std::string>;
using WordSet = std::set<std::string, std::less<>>;

const WordSet& index_words() {
  static const WordSet words{"ndvi", "evi",  "evi2",  "savi", "msavi", "ndwi", "mndwi",  "ndmi", "nbr",  "nbr2", "ndbi",
                             "ndsi", "ndre", "gndvi", "lai",  "fapar", "fpar", "fcover", "lst",  "nirv", "kndvi"};
  return words;
}

/// Those of several words come first.
const std::vector<Words>& quality_words() {
  // clang-format off
  static const std::vector<Words> all{
      {"qa", "pixel"}, {"pixel", "qa"}, {"msk", "classi", "b00"}, {"pixel", "reliability"}, {"cloud", "mask"},
      {"scl"}, {"qa60"}, {"bqa"}, {"fmask"}, {"cfmask"}, {"clm"}, {"qai"}, {"udm2"}, {"state"}, {"cloudmask"}, {"cmask"},
       {"cloud"}, {"clouds"}, {"cld"}, {"qa"}, {"quality"}, {"mask"}, {"masks"}};
  // clang-format on
  return all;
}

const WordSet& other_words() {
  static const WordSet words{"qa",  "qc",    "msk",    "mask",  "fmask", "cloud",     "clouds",    "cld",     "scl",
                             "pan", "label", "labels", "class", "map",   "tci",       "preview",   "quality", "aot",
                             "wvp", "pvi",   "dem",    "udm",   "rgb",   "thumbnail", "quicklook", "browse"};
  return words;
}

const WordSet& variant_words() {
  static const WordSet words{"sr", "st", "toa", "bt", "fre", "sre", "nbart", "nbar", "oa"};
  return words;
}

/// A date, a resolution or a serial number. Such words often follow the one that says what a file holds.
bool is_trailing(const std::string& word) {
  const auto is_digit = [](unsigned char letter) { return std::isdigit(letter) != 0; };
  constexpr int digits_of_a_year = 4;
  if (is_digit(word[0]) || std::ranges::count_if(word, is_digit) >= digits_of_a_year) return true;
  static const WordSet endings{"clip", "clipped", "reflectance", "r1", "r2", "cu", "ak", "hi"};
  return endings.contains(word);
}

Words::const_iterator end_of_meaning(const Words& words) {
  return std::find_if_not(words.rbegin(), words.rend(), is_trailing).base();
}

/// Earth Engine and Landsat's first ARD run together what the products themselves write in other ways.
Words respelt(const Words& words) {
  static const std::map<std::string, Words> spellings{
      {"pixelqa", {"pixel", "qa"}}, {"summaryqa", {"pixel", "reliability"}}, {"stateqa", {"state"}}};
  Words plain;
  for (const std::string& word : words) {
    const bool is_surface_band = word.size() == 4 && word.starts_with("srb");
    const auto found = spellings.find(word);
    const Words own = found != spellings.end() ? found->second
                      : is_surface_band        ? Words{"sr", word.substr(2)}
                                               : Words{word};
    plain.insert(plain.end(), own.begin(), own.end());
  }
  return plain;
}

/// Takes it from the end of `words`. MAJA's R1 is 10 m, and its R2 is 20 m.
int take_metres(Words& words) {
  if (words.size() < 2) return 0;
  const std::string last = words.back();
  const bool is_in_metres = last.size() == 3 && last.ends_with("0m");
  if (!is_in_metres && last != "r1" && last != "r2") return 0;
  words.pop_back();
  return is_in_metres ? std::atoi(last.c_str()) : 10 * (last[1] - '0');
}

}  // namespace

std::vector<std::string> words_in_name(const std::string& name) { return split(casefold(name), "_-. "); }

bool is_layer_of_a_product(const std::string& name) {
  static const WordSet words{"qa",        "qa10",       "qa20",        "qa60",           "qc",      "aot",
                             "wvp",       "tci",        "msk",         "quality",        "atran",   "cdist",
                             "drad",      "emis",       "emsd",        "trad",           "urad",    "saa",
                             "sza",       "vaa",        "vza",         "zenith",         "azimuth", "detailedqa",
                             "dayofyear", "viewzenith", "solarzenith", "relativeazimuth"};
  return std::ranges::any_of(words_in_name(name), [](const std::string& word) { return words.contains(word); });
}

std::string stem_or_variable(const std::string& path) {
  const std::string plain = without_secrets(path);
  const bool is_subdataset = plain.find(":\"") != std::string::npos || plain.starts_with("NETCDF:");
  std::string last = plain.substr(plain.find_last_of(platform::separators) + 1);
  if (is_subdataset) last.erase(0, last.rfind(':') + 1);
  std::erase(last, '"');
  const std::string ending = std::filesystem::path(last).extension().string();
  // The end of a name such as 2024.06.01 is no extension.
  const bool has_ending = ending.size() > 1 && std::isalpha(static_cast<unsigned char>(ending[1]));
  return has_ending ? last.substr(0, last.size() - ending.size()) : last;
}

LayerName::LayerName(const std::string& name) {
  if (const auto found = find_moment(name)) moment = found->moment;
  Words words = respelt(words_in_name(name));
  metres = take_metres(words);
  const auto is_variant = [](const std::string& own) { return variant_words().contains(own); };
  if (const auto found = std::ranges::find_if(words, is_variant); found != words.end()) variant = *found;
  std::erase_if(words, is_variant);
  family = words;
  const bool is_known = read_quality(words) || read_band(words);
  if (variant == "oa" && word == "fmask" && family.empty()) word = "oa_fmask";
  if (is_known) return;
  const bool has_other_word =
      std::ranges::any_of(words, [](const std::string& own) { return other_words().contains(own); });
  if (has_other_word) role = Role::other;
}

bool LayerName::read_quality(const Words& words) {
  const auto end = end_of_meaning(words);
  for (const Words& own : quality_words()) {
    if (std::ssize(own) > end - words.begin() || !std::equal(own.begin(), own.end(), end - std::ssize(own))) continue;
    role = Role::quality;
    word = own[0] == "msk" ? "msk_classi" : join(own, "_");
    family.assign(words.begin(), end - std::ssize(own));
    return true;
  }
  return false;
}

bool LayerName::read_band(Words words) {
  const auto take = [&](std::string name, const Words& others) {
    // Sentinel-2 has a mask for each band, as in MSK_DETFOO_B02.
    role = std::ranges::count(others, "msk") > 0 ? Role::other : Role::band;
    word = std::move(name);
    family = others;
    return true;
  };
  const auto end = end_of_meaning(words);
  const std::string last = end == words.begin() ? "" : end[-1];
  if (is_polarisation(last) || last == "mir") {
    words.erase(end - 1);
    return take(in_capitals(last), words);
  }
  if (const auto token = find_band_token(join(words, "_"))) {
    if (words.size() > 2 && words.end()[-2] == "vcid") words.resize(words.size() - 2);  // Landsat 7's two thermal gains
    std::erase_if(words, [](const std::string& own) { return find_band_token(own) || !as_common_name(own).empty(); });
    return take(token->text, words);
  }
  std::erase(words, "reflectance");
  // AppEEARS ends its names in the likes of doy2021161_aid0001.
  const auto stamp = std::ranges::find_if(words, [](const std::string& own) { return own.starts_with("doy"); });
  if (const auto common = find_common_name(join({words.begin(), stamp}, "_"))) {
    Words others = split(common->others, "_");
    others.insert(others.end(), stamp, words.end());
    return take(common->text, others);
  }
  const auto is_index_word = [](const std::string& own) { return index_words().contains(own); };
  if (std::ranges::count_if(words, is_index_word) != 1) return false;
  const std::string index = *std::ranges::find_if(words, is_index_word);
  std::erase(words, index);
  return take(in_capitals(index), words);
}

bool LayerName::is_radar() const { return role == Role::band && is_polarisation(casefold(word)); }

bool LayerName::is_index() const { return role == Role::band && index_words().contains(casefold(word)); }

std::tuple<int, int, std::string> LayerName::order() const {
  if (const auto token = find_band_token(word)) return {0, token->number, token->suffix};
  if (const auto common = find_common_name(word)) return {1, common->order, ""};
  return {is_index() ? 3 : 2, 0, word};
}

int LayerName::variant_rank() const {
  if (variant == "sr" || variant == "st" || variant == "fre" || variant == "nbart") return 0;
  return variant.empty() ? 1 : 2;
}

}  // namespace geo
