// The part of the grouping of a series that tells its sensors apart.

#include <functional>
#include <map>

#include "geo/catalogue/acquisitions.hpp"
#include "geo/catalogue/band_match.hpp"
#include "geo/catalogue/band_names.hpp"
#include "geo/catalogue/layer_name.hpp"

namespace geo {
namespace {

/// More kinds than this are no sensors, but bands that are named after their scenes.
constexpr std::size_t most_kinds = 64;

/// The deliveries that have the same bands.
struct KindOfDelivery {
  const BandCatalogue* example = nullptr;
  std::vector<int> positions;
  std::size_t count = 0;
  std::size_t sensor = 0;  ///< the first kind that it is pooled with

  bool has(const std::function<bool(const Band&)>& test) const {
    return std::ranges::any_of(positions, [&](int position) { return test(example->bands()[position]); });
  }
  bool is_radar() const {
    return !has([](const Band& band) { return !is_polarisation(band.common_name); });
  }
  bool has_colours() const {
    return has([](const Band& band) { return !band.common_name.empty() && !is_polarisation(band.common_name); });
  }
  bool has_only_numbers() const {
    return !has_colours() && has([](const Band& band) { return find_band_token(band.name).has_value(); });
  }
  bool is_unnamed() const {
    return has([](const Band& band) { return is_placeholder(band.name); });
  }
  bool may_be_named_after_scene() const {
    return count == 1 && !has([](const Band& band) { return LayerName(band.name).role == LayerName::Role::band; }) &&
           has([](const Band& band) { return std::ranges::count_if(band.name, ::isdigit) >= 4; });
  }
};

bool are_pooled(const KindOfDelivery& one, const KindOfDelivery& other) {
  if (one.is_radar() != other.is_radar() && (one.is_unnamed() || other.is_unnamed())) return false;
  const auto pairs = pair_bands(WantedBands::of(*one.example, one.positions), {*other.example, other.positions});
  if (std::ranges::count(pairs, std::optional<int>()) < std::ssize(pairs)) return true;
  if (one.is_radar() || other.is_radar()) return false;
  // These may be the same bands under other names. Pooling them ends in an error that says so.
  const auto is_in_doubt = [](const KindOfDelivery& first, const KindOfDelivery& second) {
    return first.is_unnamed() || first.may_be_named_after_scene() || (first.has_only_numbers() && second.has_colours());
  };
  return is_in_doubt(one, other) || is_in_doubt(other, one);
}

}  // namespace

std::vector<int> number_sensors(std::span<const BandCatalogue* const> deliveries) {
  std::vector<KindOfDelivery> kinds;
  std::map<std::string, std::size_t> by_bands;
  std::vector<std::size_t> kind_of;
  for (const BandCatalogue* band_catalogue : deliveries) {
    const std::string bands = band_catalogue->product() + without_dates(join(band_catalogue->band_names()));
    const auto [found, is_new] = by_bands.emplace(bands, kinds.size());
    if (is_new) kinds.push_back({band_catalogue, band_catalogue->choose({}), 0, kinds.size()});
    ++kinds[kind_of.emplace_back(found->second)].count;
    if (kinds.size() > most_kinds) return std::vector<int>(deliveries.size());
  }
  for (const KindOfDelivery& one : kinds) {
    for (const KindOfDelivery& other : kinds) {
      if (one.sensor == other.sensor || !are_pooled(one, other)) continue;
      const auto [first, second] = std::minmax({one.sensor, other.sensor});
      for (KindOfDelivery& kind_of_delivery : kinds)
        kind_of_delivery.sensor = kind_of_delivery.sensor == second ? first : kind_of_delivery.sensor;
    }
  }

  // The order must not depend on which sensor happens to have the first date.
  const auto order_of = [&](const KindOfDelivery& kind) {
    const KindOfDelivery& first = kinds[kind.sensor];
    const std::string& name = first.example->bands()[first.positions[0]].name;
    return std::tuple(first.is_radar(), !first.has_colours(), casefold(name), kind.sensor);
  };
  std::map<decltype(order_of(kinds[0])), int> numbers;
  for (const KindOfDelivery& kind : kinds) numbers[order_of(kind)];
  for (int next = 0; auto& [order, number] : numbers) number = next++;
  std::vector<int> of_kinds(kinds.size());
  std::ranges::transform(kinds, of_kinds.begin(), [&](const KindOfDelivery& kind) { return numbers[order_of(kind)]; });
  std::vector<int> sensors(deliveries.size());
  std::ranges::transform(kind_of, sensors.begin(), [&](std::size_t kind) { return of_kinds[kind]; });
  return sensors;
}

}  // namespace geo
