#include "geo/io/products/band_dates.hpp"

#include <filesystem>
#include <set>

#include "geo/catalogue/band_names.hpp"
#include "geo/catalogue/layer_name.hpp"
#include "geo/io/text_file.hpp"

namespace geo::io {
namespace {

namespace fs = std::filesystem;

/// Earth Engine puts a scene's id before the name of each band, as in LC08_190031_20240611_SR_B4.
std::string name_within_date(const std::string& description) {
  const LayerName name(description);
  const bool is_landsat_name = name.variant == "sr" || name.variant == "st";
  if (name.role == LayerName::Role::quality) return in_capitals(name.word);
  std::string rest = without_moment(description);
  if (name.role != LayerName::Role::band || rest.ends_with(" median")) return rest;
  return (is_landsat_name ? in_capitals(name.variant) + '_' : "") + name.word;
}

DatedBands dated_by_list(const std::vector<Moment>& moments, const std::string& file, Source source) {
  DatedBands dated{.source = source, .dates_file = file};
  for (const Moment& moment : moments) dated.bands.push_back({static_cast<int>(dated.bands.size()), moment});
  return dated;
}

DatedBands dated_by_names(const RasterFile& file, Warnings& warnings) {
  DatedBands dated{.source = Source::file};
  std::vector<std::string> undated;
  std::set<Moment> moments;
  for (const int band : file.bands_without_alpha()) {
    const std::string& name = file.info().bands[band].name;
    const bool is_wavelength = file.info().bands[band].wavelength > 0;
    if (const auto found = is_wavelength ? std::nullopt : find_moment(name)) {
      dated.bands.push_back({band, found->moment, name_within_date(name), identify_product(name)});
      moments.insert(found->moment);
    } else {
      undated.push_back(band_label(name, band));
    }
  }
  if (moments.size() < 2) return undated.empty() ? dated : DatedBands();
  const auto looks_dated = [](const std::string& name) { return std::ranges::count_if(name, ::isdigit) >= 6; };
  if (const auto stray = std::ranges::find_if(undated, looks_dated); stray != undated.end())
    throw InputError("the band {} of {} has no date, though others have; give {}", *stray, file.info().name,
                     option("dates"));
  if (!undated.empty())
    warnings.add_reading("{} has bands without a date, which are left out: {:.200}", file.info().name, join(undated));

  // With one band on each date, the rest of their names may be those of scenes, and then names no variable.
  const auto is_variable = [](const DatedBand& dated_band) {
    return LayerName(dated_band.name).role == LayerName::Role::band;
  };
  const auto is_like_first = [&](const DatedBand& dated_band) { return dated_band.name == dated.bands[0].name; };
  const bool has_one_each = 4 * moments.size() >= 3 * dated.bands.size();
  const bool names_are_of_scenes = has_one_each && !std::ranges::all_of(dated.bands, is_like_first) &&
                                   !std::ranges::all_of(dated.bands, is_variable);
  for (DatedBand& dated_band : dated.bands) {
    // R starts a name that would start with a digit with X.
    if (names_are_of_scenes || dated_band.name == "X" || casefold(dated_band.name) == "band") dated_band.name.clear();
  }
  return dated;
}

}  // namespace

std::string dates_file_beside(const std::string& path) {
  const std::string stem = fs::path(path).stem().string();
  for (const std::string& name :
       {stem + ".dates", stem + "_dates", stem + "_timeline", std::string("timeline"), std::string("dates")}) {
    for (const char* ending : {"", ".txt", ".csv"}) {
      const fs::path file = fs::path(path).replace_filename(name + ending);
      if (std::error_code missing; fs::is_regular_file(file, missing)) return file.string();
    }
  }
  return "";
}

DatedBands find_dated_bands(const RasterFile& file, const Delivery& delivery, const Slicing& how, Warnings& warnings) {
  const std::size_t count = file.info().bands.size();
  if (!how.dates_file.empty()) {
    if (how.dates.size() != count) refuse_count_of_dates(how.dates_file, how.dates.size(), file.info().name, count);
    return dated_by_list(how.dates, how.dates_file, Source::user);
  }
  if (how.keeps_composites && file.metadata("LANDSIFT_COMMAND") == "composite") return {};
  DatedBands by_names = dated_by_names(file, warnings);
  const bool has_spectral_bands = std::ranges::any_of(file.info().bands, [](const Band& band) {
    return !as_common_name(band.name).empty() || (!is_placeholder(band.name) && find_band_token(band.name));
  });
  if (!by_names.bands.empty() || count == 1 || has_spectral_bands) return by_names;

  if (const std::vector<Moment> times = file.times_of_bands(); !times.empty())
    return dated_by_list(times, "", Source::file);
  const std::string beside = dates_file_beside(file.path());
  if (beside.empty()) return {};
  const std::vector<Moment> moments = moments_in_lines(read_text(beside, how.encoding), beside);
  if (moments.size() != count && !delivery.time) refuse_count_of_dates(beside, moments.size(), file.info().name, count);
  if (moments.size() != count) return {};
  warnings.add_reading("the layers' dates are those in {}", beside);
  return dated_by_list(moments, beside, Source::metadata);
}

void refuse_count_of_dates(const std::string& file, std::size_t dates, const std::string& stack, std::size_t layers) {
  throw InputError("{} has {}, and {} has {}; it takes one date for each", file, counted(dates, "date"), stack,
                   counted(layers, "layer"));
}

void refuse_stack_without_dates(const Delivery& delivery, const RasterFile& file) {
  constexpr int longest_period = 100;
  constexpr std::size_t most_spectral_bands = 13;
  const std::string stem = stem_or_variable(file.path());
  const std::vector<Band>& bands = file.info().bands;
  const LayerName first_band(bands[0].name);
  const auto is_like_first = [&](const Band& band) {
    return LayerName(band.name).word == first_band.word && band.name.find_first_of("0123456789") != std::string::npos;
  };
  const bool repeat_one_variable =
      first_band.role == LayerName::Role::band && std::ranges::all_of(bands, is_like_first);
  const bool are_unnamed = std::ranges::all_of(bands, [](const Band& band) { return is_placeholder(band.name); });
  const bool is_of_one_variable = LayerName(stem).is_index() || (repeat_one_variable && !are_unnamed);
  if (bands.size() == 1 || !(are_unnamed || repeat_one_variable) || delivery.product) return;
  const auto first = find_date(stem);
  const auto last = find_date(without_moment(stem));
  const bool is_long =
      first && last && (std::chrono::sys_days(*last) - std::chrono::sys_days(*first)).count() > longest_period;
  if (first && last && (is_of_one_variable || (is_long && bands.size() > most_spectral_bands)))
    throw InputError("{} seems to have a band for each date, and their names do not say which; give their {}",
                     file.info().name, option("dates"));
}

}  // namespace geo::io
