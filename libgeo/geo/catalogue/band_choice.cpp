// The part of `BandCatalogue` that chooses among its bands.

#include <numeric>

#include "geo/catalogue/band_catalogue.hpp"
#include "geo/catalogue/band_names.hpp"
#include "geo/catalogue/layer_name.hpp"

namespace geo {
namespace {

std::optional<int> find_by_any_name(const std::vector<Band>& bands, const std::string& word) {
  if (const auto found = find_band(names_of(bands), word)) return found;
  const std::vector<int> measuring = bands_measuring(bands, as_common_name(word));
  return measuring.size() == 1 ? std::optional(measuring[0]) : std::nullopt;
}

}  // namespace

std::optional<int> BandCatalogue::find(const std::string& word) const {
  if (const auto found = choose_band(band_names(), word)) return found;
  if (const auto found = find_by_any_name(bands_, word)) return found;
  std::vector<std::string> sensor_names;  // HLS describes B04 as "Red"
  for (const Entry& entry : entries_) sensor_names.push_back(entry.facts.name);
  return find_band(sensor_names, word);
}

std::vector<int> BandCatalogue::find_all(const std::string& word) const {
  // "B2-B7" would pass for the name B7, so a range yields only to a band of that very name.
  const std::vector<std::string> ends = split(word, "-");
  if (ends.size() == 2 && std::ranges::count(bands_, word, &Band::name) == 0) {
    const auto first = find(ends[0]);
    const auto last = find(ends[1]);
    if (first && last && *first > *last)
      throw UsageError("{} runs backwards; list those bands one by one", option("bands", word));
    if (first && last) {
      std::vector<int> range(*last + 1 - *first);
      std::iota(range.begin(), range.end(), *first);
      return range;
    }
    if (find_band_token(ends[0]) && find_band_token(ends[1])) return find_all(ends[first ? 1 : 0]);  // which throws
  }
  if (const auto position = find(word)) return {*position};
  const auto [bands, files] = missing();
  if (const auto lost = find_by_any_name(bands, word)) throw UnreadableError("{} lacks {}", name_, files[*lost]);
  std::vector<std::string> known = band_names();
  std::vector<std::string> common;
  for (const Band& band : bands_) {
    if (band.common_name != band.name) common.push_back(band.common_name);
  }
  std::erase(known, "");
  std::erase(common, "");
  throw UsageError("{} has no band {}; it has {}{}{}", name_, word, counted(bands_.size(), "band"),
                   known.empty() ? "" : ": " + join(known), common.empty() ? "" : "; by common name, " + join(common));
}

std::vector<int> BandCatalogue::choose(const std::vector<std::string>& choice, const std::string& mask_band) const {
  std::vector<int> chosen;
  for (int position = 0; choice.empty() && position < std::ssize(bands_); ++position) {
    if (!entries_[position].facts.on_request && !entries_[position].is_alpha) chosen.push_back(position);
  }
  if (chosen.empty() && choice.empty()) chosen = on_request();
  for (const std::string& word : choice) {
    for (const int position : find_all(word)) {
      if (std::ranges::count(chosen, position) > 0)
        throw UsageError("{} lists {} twice", option("bands"), band_label(bands_[position].name, position));
      chosen.push_back(position);
    }
  }
  if (const auto position = find_mask_band(mask_band)) std::erase(chosen, *position);
  if (chosen.empty()) throw UsageError("{} has no band but its mask", name_);
  return chosen;
}

std::vector<int> BandCatalogue::on_request() const {
  std::vector<int> positions;
  for (int position = 0; position < std::ssize(bands_); ++position) {
    if (entries_[position].facts.on_request) positions.push_back(position);
  }
  return positions;
}

std::optional<int> BandCatalogue::find_mask_band(const std::string& word) const {
  if (word.empty()) return std::nullopt;
  if (const auto position = find(word)) return position;
  const auto has_that_layer = [name = LayerName(word).word](const Delivery& delivery) {
    return delivery.quality && delivery.quality.name == name;
  };
  const auto delivery = std::ranges::find_if(deliveries_, has_that_layer);
  return delivery == deliveries_.end() ? choose({word})[0] : delivery->quality.position;
}

std::pair<std::vector<Band>, std::vector<std::string>> BandCatalogue::missing() const {
  std::pair<std::vector<Band>, std::vector<std::string>> all;
  for (const Delivery& delivery : deliveries_) {
    for (const BandFile& file : delivery.missing) {
      all.first.push_back({.name = file.bands[0].name, .common_name = file.bands[0].common_name});
      all.second.push_back(file.path);
    }
  }
  return all;
}

void BandCatalogue::check_complete(Warnings& warnings) const {
  for (const Delivery& delivery : deliveries_) {
    std::vector<std::string> files;
    int essential = 0;
    for (const BandFile& file : delivery.missing) {
      if (file.bands[0].on_request) continue;
      files.push_back(file.path);
      essential += file.bands[0].is_atmospheric() ? 0 : 1;
    }
    if (files.empty()) continue;
    // People download a few bands into a folder on purpose, but hardly all but one.
    if (essential == 1 || (essential > 1 && delivery.form != Delivery::Form::folder))
      throw UnreadableError("{} lacks {:.300}; download it again, or choose other bands with {}", delivery.name,
                            join(files), option("bands"));
    warnings.add_reading("{} lacks {} of its product: {:.300}", delivery.name, counted(files.size(), "band"),
                         join(files));
  }
}

}  // namespace geo
