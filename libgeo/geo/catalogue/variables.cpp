#include "geo/catalogue/variables.hpp"

#include <filesystem>
#include <map>
#include <regex>
#include <set>

#include "geo/catalogue/band_names.hpp"
#include "geo/catalogue/layer_name.hpp"
#include "geo/core/text.hpp"

namespace geo {
namespace {

/// Those of one time and one place.
using Bunch = std::vector<Delivery*>;

std::vector<Bunch> bunches_of(std::vector<Delivery>& deliveries, const std::function<bool(const Delivery&)>& counts) {
  std::map<std::pair<std::optional<Moment>, std::string>, std::vector<Bunch>> by_time;
  for (Delivery& delivery : deliveries) {
    if (!delivery.place || !counts(delivery)) continue;
    // Without a date, only the files of one folder can belong together.
    if (!delivery.time && delivery.form == Delivery::Form::rasters) continue;
    const std::string folder =
        delivery.time ? "" : std::filesystem::path(delivery.files[0].path).parent_path().string();
    std::vector<Bunch>& bunches = by_time[{delivery.time.if_known(), folder}];
    const auto is_there = [&](const Bunch& bunch) { return bunch[0]->place.value().is_same(*delivery.place); };
    const auto found = std::ranges::find_if(bunches, is_there);
    (found == bunches.end() ? bunches.emplace_back() : *found).push_back(&delivery);
  }
  std::vector<Bunch> all;
  for (auto& [time, bunches] : by_time) std::ranges::move(bunches, std::back_inserter(all));
  return all;
}

/// The names of its bands in lower case; none unless each has one.
std::set<std::string> variables_of(const Delivery& delivery) {
  std::set<std::string> names;
  for (const BandFile& file : delivery.files) {
    for (std::size_t band = 0; band < file.descriptions.size(); ++band) {
      const bool has_facts = file.bands.size() == file.descriptions.size() && !file.bands[band].name.empty();
      const std::string& name = has_facts ? file.bands[band].name : file.descriptions[band];
      if (is_placeholder(name)) return {};
      names.insert(without_dates(name));
    }
  }
  return names;
}

bool is_one_unnamed_band(const Delivery& delivery) {
  return delivery.files.size() == 1 && delivery.files[0].descriptions.size() == 1 && variables_of(delivery).empty();
}

/// The words of its name but for its date; those of its folder if that leaves none.
std::vector<std::string> undated_words(const Delivery& delivery) {
  const std::string& path = delivery.files[0].path;
  std::vector<std::string> words = words_in_name(without_moment(stem_or_variable(path)));
  if (!words.empty()) return words;
  return words_in_name(without_moment(std::filesystem::path(path).parent_path().filename().string()));
}

/// Such words tell apart two sensors, two versions or two copies of one variable.
bool may_name_variable(const std::string& word, const Delivery& delivery) {
  static const std::regex other(
      R"(s[12][a-d]?|l[cte]?0?[4-9]|(landsat|sentinel|modis|m[oy]d\d).*|terra|aqua|[ls]30|v\d+)"
      R"(|copy\d*|\(\d+\)|new|old|backup|am|pm|day|night|asc|desc?|.*\d{4}.*)");
  const bool is_number = word.find_first_not_of("0123456789") == std::string::npos;
  if (is_number && delivery.form == Delivery::Form::rasters) return false;  // a folder's files may be numbered bands
  return word.size() < 64 && !std::regex_match(word, other);
}

/// For each of `bunch`, the words that not all have. None unless those can be the names of variables.
std::vector<std::string> distinguishing_words(const Bunch& bunch) {
  std::vector<std::vector<std::string>> words;
  for (const Delivery* delivery : bunch) words.push_back(undated_words(*delivery));
  std::vector<std::string> names;
  for (std::size_t i = 0; i < bunch.size(); ++i) {
    std::vector<std::string> own = words[i];
    std::erase_if(own, [&](const std::string& word) {
      const auto has_it = [&](const auto& others) { return std::ranges::count(others, word) > 0; };
      return std::ranges::all_of(words, has_it) || !may_name_variable(word, *bunch[i]);
    });
    const std::string name = join(own, "_");
    // Without dates, june.tif and july.tif may be either; only numbered files are surely bands.
    const bool is_numbered = !name.empty() && std::isdigit(static_cast<unsigned char>(name.back()));
    if (name.empty() || (!bunch[i]->time && !is_numbered)) return {};
    names.push_back(std::isdigit(static_cast<unsigned char>(name[0])) ? "variable_" + name : name);
  }
  return std::set(names.begin(), names.end()).size() == names.size() ? names : std::vector<std::string>();
}

bool has_radar(const std::set<std::string>& variables) { return std::ranges::any_of(variables, is_polarisation); }

bool are_disjoint(const std::set<std::string>& one, const std::set<std::string>& other) {
  return std::ranges::none_of(one, [&](const std::string& name) {
    return find_band({other.begin(), other.end()}, name).has_value();
  });
}

void move_into(Delivery& host, Delivery& guest) {
  std::ranges::move(guest.files, std::back_inserter(host.files));
  guest.files.clear();
  if (!host.quality) host.quality = guest.quality;
  if (host.metadata.empty()) host.metadata = guest.metadata;
}

}  // namespace

void name_unknown_variables(std::vector<Delivery>& deliveries) {
  std::map<std::vector<std::string>, std::string> names_by_words;
  std::size_t unnamed = 0;
  for (const Bunch& bunch : bunches_of(deliveries, is_one_unnamed_band)) {
    unnamed += bunch.size();
    const std::vector<std::string> names = bunch.size() > 1 ? distinguishing_words(bunch) : std::vector<std::string>();
    for (std::size_t i = 0; i < names.size(); ++i) names_by_words.emplace(undated_words(*bunch[i]), names[i]);
  }
  if (names_by_words.empty()) return;
  std::vector<std::pair<Delivery*, std::string>> named;
  for (Delivery& delivery : deliveries) {
    const auto found =
        is_one_unnamed_band(delivery) ? names_by_words.find(undated_words(delivery)) : names_by_words.end();
    if (found != names_by_words.end()) named.emplace_back(&delivery, found->second);
  }
  // Among many scenes with names of their own, two may well be of one day.
  if (4 * named.size() < 3 * unnamed) return;
  for (const auto& [delivery, name] : named) delivery->files[0].bands = {{.name = name, .meaning_from = Source::name}};
}

void join_variables(std::vector<Delivery>& deliveries) {
  using Kind = std::set<std::string>;
  std::vector<Bunch> bunches =
      bunches_of(deliveries, [](const Delivery& delivery) { return !variables_of(delivery).empty(); });
  std::map<Kind, int> dates;
  std::map<std::pair<Kind, Kind>, int> shared_dates;
  for (const Bunch& bunch : bunches) {
    std::set<Kind> kinds;
    for (const Delivery* delivery : bunch) kinds.insert(variables_of(*delivery));
    for (const Kind& one : kinds) {
      ++dates[one];
      for (const Kind& other : kinds) ++shared_dates[{one, other}];
    }
  }
  const auto come_together = [&](const Kind& one, const Kind& other) {
    return has_radar(one) == has_radar(other) &&
           4 * shared_dates[{one, other}] >= 3 * std::max(dates[one], dates[other]);
  };
  const auto place_in_order = [](const Delivery* delivery) {
    const std::string first = *variables_of(*delivery).begin();
    const LayerName name(first);
    return std::tuple(name.role != LayerName::Role::band, name.order(), first.size(), first, delivery->name);
  };
  for (Bunch& bunch : bunches) {
    if (bunch.size() < 2) continue;
    std::ranges::sort(bunch, {}, place_in_order);
    for (auto host = bunch.begin(); host != bunch.end(); ++host) {
      const Kind first_kind = variables_of(**host);
      for (Delivery* guest : std::span(host + 1, bunch.end())) {
        const Kind kind = variables_of(*guest);
        if (first_kind.empty() || kind.empty() || !come_together(first_kind, kind)) continue;
        if (are_disjoint(variables_of(**host), kind)) move_into(**host, *guest);
      }
    }
  }
  std::erase_if(deliveries, [](const Delivery& delivery) { return delivery.place && delivery.files.empty(); });
}

}  // namespace geo
