#include "geo/catalogue/acquisitions.hpp"

#include <regex>

#include "geo/catalogue/layer_name.hpp"

namespace geo {
namespace {

/// A satellite crosses a continent in this time, and comes round again only after ten times as long.
constexpr int seconds_of_a_pass = 600;

struct SeenTile {
  std::size_t index;
  const ChosenBands* chosen;
  const Delivery* delivery;
  const Place* place;
};

std::string product_name(const Delivery& delivery) { return delivery.product ? delivery.product->name : ""; }

/// The words of its name after which the newer of two processings sorts last.
std::vector<std::pair<std::size_t, std::string>> processing_order(const Delivery& delivery) {
  std::vector<std::pair<std::size_t, std::string>> order;
  for (const std::string& word : words_in_name(delivery.version)) {
    const std::string ranked = word == "nrt" ? "0" : word == "interim" ? "1" : word == "final" ? "2" : word;
    order.emplace_back(ranked.size(), ranked);
  }
  return order;
}

bool is_newer(const Delivery& one, const Delivery& other) {
  return std::tuple(one.baseline, one.processed, processing_order(one)) >
         std::tuple(other.baseline, other.processed, processing_order(other));
}

/// Whether their names differ only in what makers write of a processing: a baseline, a version, a tier or a later date.
/// Two tiles that were cut to one area differ in more.
bool differ_in_processing_only(const Delivery& one, const Delivery& other) {
  static const std::regex version(
      R"(n\d{4}|v\d+|rt|t[12]|l1(tp|g[ts])|l2s[pr]|nrt|interim|final|\d{8}(t\d{6})?|\d{13})");
  static const std::regex number(R"(\d{1,3})");
  const std::vector<std::string> words = words_in_name(without_moment(one.version));
  const std::vector<std::string> others = words_in_name(without_moment(other.version));
  if (words.size() != others.size() || words == others) return false;
  const bool numbers_count = one.product || one.form == Delivery::Form::item;
  const auto is_of_processing = [&](const std::string& word) {
    return word.size() < 64 && (std::regex_match(word, version) || (numbers_count && std::regex_match(word, number)));
  };
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i] != others[i] && !(is_of_processing(words[i]) && is_of_processing(others[i]))) return false;
  }
  return true;
}

/// By a sample of their first and last bands.
bool have_same_values(const ChosenBands& one, const ChosenBands& other) {
  for (const std::size_t place : {std::size_t{0}, one.positions.size() - 1}) {
    const ValueSample first = one.catalogue.sample(one.positions[place], Effort::survey);
    const ValueSample second = other.catalogue.sample(other.positions[place], Effort::survey);
    const auto physical = [&](const ChosenBands& of, double value) {
      return value * of.band(place).scale + of.band(place).offset;
    };
    if (first.size() != second.size()) return false;
    for (std::size_t percent = 0; percent <= 100; ++percent) {
      const double value = physical(one, first.percentile(percent));
      constexpr double rounding = 1e-6;
      if (std::abs(value - physical(other, second.percentile(percent))) > rounding * (1 + std::abs(value)))
        return false;
    }
  }
  return true;
}

enum class Relation { other_pass, other_tile, other_processing };

/// Both are of one day.
Relation relation_of(const SeenTile& one, const SeenTile& other) {
  const Delivery& first = *one.delivery;
  const Delivery& second = *other.delivery;
  const bool have_times = first.time->second && second.time->second;
  const int seconds_apart = have_times ? std::abs(*first.time->second - *second.time->second) : 0;
  const bool have_products = first.product && second.product;
  if (seconds_apart > seconds_of_a_pass) return Relation::other_pass;
  if (have_products && product_name(first) != product_name(second)) return Relation::other_pass;
  if (!one.place->is_same(*other.place)) {
    constexpr double most_overlap_of_tiles = 0.6;
    const bool may_be_tiles = have_times || have_products || one.place->overlap(*other.place) <= most_overlap_of_tiles;
    return may_be_tiles ? Relation::other_tile : Relation::other_pass;
  }
  // A cube has a step for each granule, also where two of one pass cover its area.
  constexpr int seconds_of_a_granule = 120;
  if (seconds_apart > seconds_of_a_granule && !have_products) return Relation::other_pass;
  if (differ_in_processing_only(first, second)) {
    // Sentinel-2 cuts a tile in two where its recording changes, and names the halves like two processings.
    const bool is_of_one_baseline = first.baseline && first.baseline == second.baseline;
    const bool may_be_halves = is_of_one_baseline && (first.form != Delivery::Form::item || seconds_apart > 0);
    return may_be_halves ? Relation::other_tile : Relation::other_processing;
  }
  // A copy counts as a tile: that gives each pixel once, and loses none if they only seem alike.
  const bool is_of_one_pass = have_times || have_products || have_same_values(*one.chosen, *other.chosen);
  return is_of_one_pass ? Relation::other_tile : Relation::other_pass;
}

/// Adds `tile` to the acquisition that it is of, unless a newer one there replaces it.
void place_among(std::vector<std::vector<SeenTile>>& of_day, const SeenTile& tile) {
  std::vector<SeenTile>* own = nullptr;
  for (std::vector<SeenTile>& acquisition : of_day) {
    bool is_of_this_pass = true;
    for (const SeenTile& other : acquisition) {
      const Relation relation = relation_of(tile, other);
      is_of_this_pass &= relation != Relation::other_pass;
      if (relation != Relation::other_processing) continue;
      return tile.chosen->warnings.add_reading("{} is an older processing of another, and is left out",
                                               tile.chosen->catalogue.name());
    }
    if (is_of_this_pass && !own) own = &acquisition;
  }
  if (own)
    tile.chosen->warnings.add_reading("{} is of the same pass as another, so they count as one",
                                      tile.chosen->catalogue.name());
  (own ? *own : of_day.emplace_back()).push_back(tile);
}

void group_one_day(std::vector<SeenTile> tiles, std::vector<Acquisition>& acquisitions) {
  std::ranges::stable_sort(
      tiles, [](const SeenTile& one, const SeenTile& other) { return is_newer(*one.delivery, *other.delivery); });
  std::vector<std::vector<SeenTile>> of_day;
  for (const SeenTile& tile : tiles) place_among(of_day, tile);
  std::ranges::sort(of_day, {}, [](const auto& own) { return std::ranges::min(own, {}, &SeenTile::index).index; });
  for (const std::vector<SeenTile>& own : of_day) {
    Acquisition& acquisition = acquisitions.emplace_back();
    for (const SeenTile& tile : own) acquisition.push_back(tile.index);
  }
}

}  // namespace

void sort_by_time(std::vector<Delivery>& deliveries) {
  if (!std::ranges::all_of(deliveries, [](const Delivery& delivery) { return static_cast<bool>(delivery.time); }))
    return;
  std::ranges::stable_sort(deliveries, {}, [](const Delivery& delivery) {
    return std::tie(*delivery.time, delivery.version, delivery.name);
  });
}

std::vector<Acquisition> group_into_acquisitions(std::span<const ChosenBands> tiles, const std::vector<Place>& places) {
  std::vector<Acquisition> acquisitions;
  std::vector<SeenTile> of_day;
  for (std::size_t index = 0; index < tiles.size(); ++index) {
    const Delivery& delivery = tiles[index].catalogue.deliveries()[0];
    const bool is_same_day = !of_day.empty() && delivery.time && delivery.date() == of_day[0].delivery->date();
    if (!is_same_day) group_one_day(std::exchange(of_day, {}), acquisitions);
    of_day.push_back({index, &tiles[index], &delivery, &places[index]});
  }
  group_one_day(of_day, acquisitions);
  return acquisitions;
}

}  // namespace geo
