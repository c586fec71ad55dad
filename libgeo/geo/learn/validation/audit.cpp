#include "geo/learn/validation/audit.hpp"

#include <numeric>

#include "geo/core/parallel.hpp"
#include "geo/core/random.hpp"
#include "geo/learn/scaling.hpp"
#include "geo/learn/statistics.hpp"
#include "geo/math/vote.hpp"

namespace geo {
namespace {

constexpr std::size_t most_compared_classes = 256;
/// Of pairs × features³, which is some seconds' work.
constexpr double most_comparison_work = 2e10;

bool can_compare(const ModelSize& size) {
  return size.classes <= most_compared_classes &&
         std::pow(size.classes, 2) / 2 * std::pow(size.features, 3) <= most_comparison_work;
}

Matrix standardised(const Dataset& samples) {
  return fit_scaling(samples.features, samples.classes().indices, ScaleKind::standard).apply(samples.features);
}

void count_votes(AuditedFeature& feature, const HeldOutScores& held_out) {
  if (!held_out.is_tested[feature.rows[0]]) return;
  std::map<std::uint16_t, double> counts;
  for (const std::uint32_t row : feature.rows) ++counts[held_out.scores.best[row]];
  const auto total = static_cast<double>(feature.rows.size());
  feature.agreement = counts[feature.own] / total;
  for (const auto& [index, count] : counts) {
    if (index == math::no_class || count / total <= std::max(*feature.agreement, feature.likelier_share)) continue;
    feature.likelier = index;
    feature.likelier_share = count / total;
  }
}

/// 0 of none.
double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return values.empty() ? 0 : (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

/// Tells which of two features that contradict each other is the odd one, which the vote of their pixels cannot. It
/// compares features by their mean spectra.
class Oddness {
 public:
  Oddness(const Dataset& samples, const std::vector<AuditedFeature>& features)
      : values_(standardised(samples)), members_(samples.classes().legend.size()), spacings_(members_.size()) {
    for (const AuditedFeature& feature : features) {
      if (members_[feature.own].size() < most_members) members_[feature.own].push_back(member_of(feature));
    }
    parallel_each(members_.size(), [&](std::size_t index) {
      std::vector<double> gaps;
      for (const Member& member : members_[index]) gaps.push_back(nearest(member, index));
      spacings_[index] = median_of(gaps);
    });
  }

  /// Its distance from the rest of its class, over the usual one within that class plus that from the likelier class.
  double operator()(const AuditedFeature& feature) const {
    if (!feature.likelier) return 0;
    const Member member = member_of(feature);
    const double gap = nearest(member, feature.own);
    return gap > 0 ? gap / (spacings_[feature.own] + median_of(distances(member, *feature.likelier))) : 0;
  }

 private:
  static constexpr std::size_t most_members = 200;

  struct Member {
    int group;
    std::vector<double> mean;
  };

  Member member_of(const AuditedFeature& feature) const {
    std::vector<double> mean(values_.columns);
    for (const std::uint32_t row : feature.rows) {
      for (int i = 0; i < values_.columns; ++i)
        mean[i] += values_.row(row)[i] / static_cast<double>(feature.rows.size());
    }
    return {feature.group, mean};
  }

  /// To the other features of a class.
  std::vector<double> distances(const Member& member, std::size_t index) const {
    const auto square = [](double a, double b) { return (a - b) * (a - b); };
    std::vector<double> all;
    for (const Member& other : members_[index]) {
      if (other.group == member.group) continue;
      all.push_back(std::sqrt(
          std::inner_product(member.mean.begin(), member.mean.end(), other.mean.begin(), 0.0, std::plus(), square)));
    }
    return all;
  }

  double nearest(const Member& member, std::size_t index) const {
    const std::vector<double> all = distances(member, index);
    return all.empty() ? 0 : std::ranges::min(all);
  }

  Matrix values_;
  std::vector<std::vector<Member>> members_;  // of each class
  std::vector<double> spacings_;
};

}  // namespace

double AuditedFeature::evidence() const {
  constexpr double pixels_of_half_weight = 10;
  const auto pixels = static_cast<double>(rows.size());
  return is_suspect() ? (1 - 2 * agreement.value()) * pixels / (pixels + pixels_of_half_weight) : 0;
}

std::vector<bool> draw_for_audit(std::span<const int> features, std::uint64_t seed) {
  constexpr int most_of_a_feature = 50;
  std::vector<std::uint32_t> rows(features.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::ranges::sort(rows, {}, [&](std::uint32_t row) { return random_rank(seed, row); });
  std::vector<int> taken(std::ranges::max(features) + 1);
  std::vector<bool> is_drawn(rows.size());
  for (const std::uint32_t row : rows) is_drawn[row] = ++taken[features[row]] <= most_of_a_feature;
  return is_drawn;
}

std::vector<AuditedFeature> audit_features(const Dataset& samples, std::span<const int> groups,
                                           const HeldOutScores& held_out) {
  std::map<std::pair<int, std::uint16_t>, std::vector<std::uint32_t>> rows;
  for (std::uint32_t row = 0; row < groups.size(); ++row)
    rows[{groups[row], samples.classes().indices[row]}].push_back(row);
  std::vector<AuditedFeature> features;
  for (auto& [key, own] : rows)
    count_votes(features.emplace_back(AuditedFeature{key.first, key.second, std::move(own)}), held_out);

  const Oddness oddness(samples, features);
  std::vector<std::tuple<double, double, double, std::size_t>> order(features.size());
  parallel_ranges(features.size(), 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
      order[i] = {-features[i].evidence(), features[i].agreement.value_or(HUGE_VAL), -oddness(features[i]), i};
  });
  std::ranges::sort(order);
  std::vector<AuditedFeature> ranked(features.size());
  std::ranges::transform(order, ranked.begin(), [&](const auto& key) { return std::move(features[std::get<3>(key)]); });
  return ranked;
}

std::vector<Separability> separabilities(const Dataset& samples, Warnings& warnings) {
  if (!can_compare(samples.size())) {
    warnings.add("{} classes of {} features are too many to tell their separability", samples.classes().legend.size(),
                 samples.features.columns);
    return {};
  }
  const Matrix values = standardised(samples);
  const ClassStatistics statistics(values, samples.classes().indices);
  std::vector<Normal> normals;
  std::vector<Separability> pairs;
  std::vector<std::string> singular;
  for (std::size_t second = 0; second < samples.classes().legend.size(); ++second) {
    if (normals.emplace_back(normal_of(statistics, static_cast<int>(second))).regularised)
      singular.push_back(samples.classes().legend[second].label());
    for (std::size_t first = 0; first < second; ++first)
      pairs.push_back({static_cast<std::uint16_t>(first), static_cast<std::uint16_t>(second)});
  }
  if (!singular.empty()) {
    warnings.add("{} a singular covariance, and may seem more separable than it is: {:.300}",
                 counted(singular.size(), "class has", "classes have"), join(singular));
  }
  parallel_each(pairs.size(), [&](std::size_t index) {
    Separability& pair = pairs[index];
    pair.distance = 2 * (1 - std::exp(-bhattacharyya_distance(normals[pair.first], normals[pair.second])));
  });
  std::ranges::stable_sort(pairs, {}, &Separability::distance);
  return pairs;
}

std::size_t audit_bytes(const ModelSize& size) {
  constexpr std::size_t bytes_per_sample = 40;
  const std::size_t covariances =
      size.classes * size.features * size.features * sizeof(double) + thread_count() * covariance_bytes(size.features);
  return size.matrix_bytes() + size.samples * bytes_per_sample + (can_compare(size) ? covariances : 0);
}

}  // namespace geo
