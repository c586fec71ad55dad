#include "geo/io/products/dated_masks.hpp"

#include <filesystem>

#include "geo/core/error.hpp"
#include "geo/io/archive.hpp"
#include "geo/io/library.hpp"
#include "geo/platform/files.hpp"
#include "geo/platform/paths.hpp"

namespace geo::io {
namespace {

namespace fs = std::filesystem;

std::string plain_path(const std::string& path) {
  return path.empty() ? "" : fs::absolute(path).lexically_normal().string();
}

/// How many of the words of the file's name are in the acquisition's.
std::ptrdiff_t shared_words(const std::string& file, const std::string& acquisition) {
  const std::string separators = std::string("_-. ") + platform::separators;
  const std::vector<std::string> words = split(acquisition, separators);
  return std::ranges::count_if(split(fs::path(file).filename().string(), separators),
                               [&](const std::string& word) { return std::ranges::count(words, word) > 0; });
}

}  // namespace

bool MaskFiles::is_pattern(const std::string& mask) {
  std::error_code missing;
  return mask.find('*') != std::string::npos && !is_remote(mask) && !fs::exists(mask, missing);
}

MaskFiles::MaskFiles(std::string pattern) : pattern_(std::move(pattern)) {
  for (const std::string& path : platform::paths_matching(pattern_)) {
    const std::string ending = ending_of(path);
    if (ending == ".xml" || ending == ".ovr") continue;
    plain_paths_.insert(plain_path(path));
    if (const NamedFile file(path); file.moment) by_date_[file.moment->date].push_back(file);
  }
  if (plain_paths_.empty()) throw InputError("{} matches no file", option("mask", pattern_));
}

std::string MaskFiles::of(const Delivery& delivery) const {
  if (!delivery.time) {
    throw InputError("{} has no date in its metadata or its name, so {} cannot tell which file is its own",
                     delivery.name, option("mask", pattern_));
  }
  const Moment& time = *delivery.time;
  // A catalogue's time is that of the tile, and a name's that of the start of the pass.
  const bool is_from_a_name = delivery.form != Delivery::Form::item;
  std::vector<std::string> best;
  std::pair<bool, std::ptrdiff_t> best_fit;
  for (const NamedFile& file : by_date_.contains(time.date) ? by_date_.at(time.date) : std::vector<NamedFile>()) {
    const bool have_times = file.moment.value().second && time.second;
    const bool is_of_same_time = have_times && file.moment.value().second == time.second;
    if (have_times && !is_of_same_time && is_from_a_name) continue;
    // The tiles of one pass are told apart by the rest of their names.
    const std::pair fit(is_of_same_time, shared_words(file.path, delivery.name));
    if (fit > best_fit) best.clear();
    if (fit >= best_fit) best.push_back(file.path);
    best_fit = std::max(best_fit, fit);
  }
  if (best.size() == 1) return best[0];
  const std::string when = moment_text(time);
  if (best.empty())
    throw InputError("{} has no mask: no file of {} is of {}", delivery.name, option("mask", pattern_), when);
  throw InputError("{} has several masks: {} and {} are both of {}", delivery.name, best[0], best[1], when);
}

bool MaskFiles::contains(const std::string& path) const { return plain_paths_.contains(plain_path(path)); }

void set_aside(Delivery& delivery, const std::string& mask) {
  delivery.quality.is_taken |= !delivery.quality.path.empty() && is_among(delivery.quality.path, {mask});
}

}  // namespace geo::io
