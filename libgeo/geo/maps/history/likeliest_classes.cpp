#include "geo/maps/history/likeliest_classes.hpp"

#include <array>
#include <cmath>

#include "geo/core/parallel.hpp"
#include "geo/pipeline/thumbnail.hpp"

namespace geo {
namespace {

/// It is added to each probability, so that no single season rules a class out.
constexpr double least_probability = 0.02;
constexpr std::size_t pixels_per_task = 4096;

/// For each pixel of a lot, the best way into a class so far, and the class that it comes from.
template <std::size_t pixels>
struct Ways {
  std::array<double, pixels> scores;
  std::array<double, pixels> sources;  // as wide as the scores, so that the two are chosen by one mask

  Ways() {
    scores.fill(-HUGE_VAL);
    sources.fill(0);
  }

  /// Of equal ways, the one from the first class wins.
  void offer(const double* before, double cost, std::size_t source_class) {
    const auto source = static_cast<double>(source_class);
    for (std::size_t pixel = 0; pixel < pixels; ++pixel) {
      const double score = before[pixel] + cost;
      const double best = scores[pixel];
      const double best_source = sources[pixel];
      const double on_a_tie = score == best ? std::min(source, best_source) : best_source;
      sources[pixel] = score > best ? source : on_a_tie;
      scores[pixel] = std::max(best, score);
    }
  }
};

}  // namespace

double HistoryRules::seasons_to_show_change() const {
  const double against_change = persistence * static_cast<double>(classes.size() - 1) / (1 - persistence);
  const double for_sure_class = (1 + least_probability) / least_probability;
  return std::ceil(std::log(against_change) / std::log(for_sure_class));
}

Legend HistoryRules::change_legend() const {
  constexpr Colour pale_grey = 0xeeeeee;
  Legend legend({{0, "No change", pale_grey}});
  for (std::size_t season = 1; season < years.size(); ++season) {
    const double share = years.size() > 2 ? static_cast<double>(season - 1) / static_cast<double>(years.size() - 2) : 0;
    legend.set({years[season], std::to_string(years[season]), ramp_colour(share)});
  }
  return legend;
}

std::vector<Band> HistoryRules::bands() const {
  const MapCoding of_classes = choose_coding(classes, false);
  std::vector<Band> all(years.size(), {"class", of_classes.type, of_classes.nodata});
  all.push_back({"year", PixelType::uint16, choose_coding(change_legend(), false).nodata});
  return all;
}

LikeliestClasses::LikeliestClasses(const HistoryRules& rules, const Window& window)
    : rules_(rules),
      window_(window),
      classes_(rules.classes.size()),
      padded_pixels_((window.pixels() + lot - 1) / lot * lot),
      scores_(classes_ * padded_pixels_),
      came_from_((rules.years.size() - 1) * classes_ * padded_pixels_),
      has_data_(window.pixels()) {
  std::ranges::fill(has_data_, 0);
}

std::size_t LikeliestClasses::bytes_per_pixel(const HistoryRules& rules) {
  return rules.classes.size() * (sizeof(double) + rules.years.size()) + 2 * pixel_bytes(rules.bands());
}

void LikeliestClasses::add_season(const Tile* mapped) {
  parallel_ranges(padded_pixels_, pixels_per_task, [&](std::size_t begin, std::size_t end) {
    for (std::size_t first = begin; first < end; first += lot) {
      if (seasons_ == 0) {
        std::fill_n(&scores_[first * classes_], lot * classes_, 0.0);
      } else {
        step(first);
      }
      add_evidence(mapped, first);
    }
  });
  ++seasons_;
}

void LikeliestClasses::step(std::size_t first_pixel) {
  const double to_stay = std::log(rules_.persistence);
  const double to_change = std::log((1 - rules_.persistence) / static_cast<double>(classes_ - 1));
  double* scores = &scores_[first_pixel * classes_];
  const std::vector<double> before(scores, scores + lot * classes_);
  std::uint8_t* came_from = &came_from_[((seasons_ - 1) * padded_pixels_ + first_pixel) * classes_];

  // Every change costs the same, so the best one into any class is from the same class. If that is the class itself,
  // staying is better still.
  Ways<lot> best_change;
  for (std::size_t source = 0; source < classes_; ++source) best_change.offer(&before[source * lot], to_change, source);

  for (std::size_t target = 0; target < classes_; ++target) {
    Ways<lot> ways = best_change;
    const bool is_barred =
        std::ranges::any_of(rules_.never, [&](const auto& change) { return change.second == target; });
    if (is_barred || to_stay < to_change) {
      ways = {};
      for (std::size_t source = 0; source < classes_; ++source) {
        if (source != target && !rules_.never.contains({source, target}))
          ways.offer(&before[source * lot], to_change, source);
      }
    }
    ways.offer(&before[target * lot], to_stay, target);
    std::ranges::copy(ways.scores, scores + target * lot);
    std::ranges::transform(ways.sources, came_from + target * lot,
                           [](double source) { return static_cast<std::uint8_t>(source); });
  }
}

void LikeliestClasses::add_evidence(const Tile* mapped, std::size_t first_pixel) {
  // Most probabilities are 0 or 1.
  const double of_none = std::log(least_probability);
  const double of_all = std::log(1 + least_probability);
  const std::size_t count = std::min(lot, window_.pixels() - first_pixel);
  const std::uint8_t* valid = mapped ? &mapped->valid[first_pixel] : nullptr;
  for (std::size_t index = 0; index < classes_; ++index) {
    double* scores = &scores_[first_pixel * classes_ + index * lot];
    if (!mapped) {
      for (std::size_t pixel = 0; pixel < count; ++pixel) scores[pixel] += of_all;
      continue;
    }
    const float* probabilities = mapped->bands[mapped->bands.size() - classes_ + index].as<float>() + first_pixel;
    for (std::size_t pixel = 0; pixel < count; ++pixel) {
      const float probability = valid[pixel] ? probabilities[pixel] : 1;
      scores[pixel] += probability == 0   ? of_none
                       : probability == 1 ? of_all
                                          : std::log(probability + least_probability);
    }
  }
  if (!mapped) return;
  for (std::size_t pixel = 0; pixel < count; ++pixel) has_data_[first_pixel + pixel] |= valid[pixel];
}

template <class Id>
void LikeliestClasses::trace_back(std::size_t pixel, Tile& result) const {
  const std::size_t of_first_class = pixel / lot * lot * classes_ + pixel % lot;
  std::size_t index = 0;
  for (std::size_t other = 1; other < classes_; ++other) {
    if (scores_[of_first_class + other * lot] > scores_[of_first_class + index * lot]) index = other;
  }
  int changed = 0;
  for (std::size_t season = seasons_ - 1; season > 0; --season) {
    result.bands[season].as<Id>()[pixel] = static_cast<Id>(rules_.classes[index].id);
    const std::size_t before = came_from_[(season - 1) * padded_pixels_ * classes_ + of_first_class + index * lot];
    if (changed == 0 && before != index) changed = rules_.years[season];
    index = before;
  }
  result.bands[0].as<Id>()[pixel] = static_cast<Id>(rules_.classes[index].id);
  result.bands.back().as<std::uint16_t>()[pixel] = changed;
}

Tile LikeliestClasses::finish() const {
  Tile result(window_, types_of(rules_.bands()));
  std::ranges::copy(has_data_, result.valid.begin());
  parallel_ranges(window_.pixels(), pixels_per_task, [&](std::size_t begin, std::size_t end) {
    result.bands[0].visit([&]<class Id>(Id* /*ids*/) {
      for (std::size_t pixel = begin; pixel < end; ++pixel) trace_back<Id>(pixel, result);
    });
  });
  return result;
}

}  // namespace geo
