#include "geo/search/choice.hpp"

#include <algorithm>
#include <cmath>

#include "geo/search/cpu_search.hpp"

namespace geo {
namespace {

/// With so few, sorting the pixels into packets costs more than it saves.
constexpr std::size_t most_samples_for_brute_force = 64;

/// With more features boxes prune too little, and with more samples too the screen repays coding the pixels.
constexpr int most_features_for_packets = 16;
constexpr std::size_t most_samples_for_packets = 256;

constexpr int nanoflann_leaf_size = 24;

constexpr double seconds_to_scale_and_sort = 2e-7;
constexpr double seconds_per_pair_of_votes = 4e-10;

/// A curve fitted to the packet search's times.
double walk_seconds(const SearchSpec& spec, double samples, int features) {
  const double euclidean = 2.2e-10 * std::cbrt(samples) * std::pow(spec.k + 4, 0.75) * std::pow(features, 1.5);
  constexpr double manhattan_slowdown = 1.25;
  return spec.metric == math::Metric::manhattan ? manhattan_slowdown * euclidean : euclidean;
}

/// The same for the screened search.
double screen_seconds(const SearchSpec& spec, double samples, int features) {
  return features * (2e-9 * spec.k + 5e-12 * samples);
}

}  // namespace

SearchKind choose_search(std::optional<SearchKind> wanted, std::size_t samples, int features) {
  if (wanted) return *wanted;
  if (samples <= most_samples_for_brute_force) return SearchKind::brute;
  const bool screen = features > most_features_for_packets && samples > most_samples_for_packets;
  return screen ? SearchKind::screened : SearchKind::packets;
}

double search_seconds(const SearchSpec& spec, std::size_t samples, int features) {
  const auto count = static_cast<double>(samples);
  const double brute = seconds_per_term * count * features;
  const double indexed = (spec.kind == SearchKind::screened ? screen_seconds : walk_seconds)(spec, count, features);
  const double search = spec.kind == SearchKind::brute ? brute : std::min(indexed, brute);
  return seconds_to_scale_and_sort + seconds_per_pair_of_votes * spec.k * spec.k + search;
}

std::size_t search_bytes(std::size_t samples, int features) {
  // A sample's number, its key while the tree is built, and its share of the nodes.
  constexpr std::size_t index_bytes = 24;
  const std::size_t values = samples * features * sizeof(float);
  const std::size_t tree = values + values / 8 + samples * index_bytes;  // the boxes take an eighth
  // Codes take a byte for each of many features, or two for each of few, and a few words beside.
  return tree + values / (features > most_features_for_packets ? 3 : 2) + samples * 3 * sizeof(std::uint32_t);
}

std::unique_ptr<cpu::Search> cpu::make_search(const Matrix& samples, const SearchSpec& spec) {
  switch (spec.kind) {
    case SearchKind::screened: return make_screened_search(samples, spec);
    case SearchKind::kdtree: return make_nanoflann_search(samples, spec, nanoflann_leaf_size);
    default: return make_packet_search(samples, spec);
  }
}

}  // namespace geo
