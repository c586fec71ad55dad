#pragma once

// Which labels disagree with the others, and which classes look alike.

#include "geo/learn/validation/cross_validation.hpp"
#include "geo/samples/dataset.hpp"

namespace geo {

/// The samples that one group has of one class. Classes are indices into the samples' legend.
struct AuditedFeature {
  int group = 0;
  std::uint16_t own = 0;
  std::vector<std::uint32_t> rows;
  std::optional<double> agreement;        ///< the share that got their own class; none if they could not be tested
  std::optional<std::uint16_t> likelier;  ///< the class that most got, if more got it than their own
  double likelier_share = 0;

  bool is_suspect() const { return agreement && *agreement < 0.5; }
  /// Against a suspect, from 0 to 1. Few pixels disagree by chance, or because they are mixed, and so weigh little.
  double evidence() const;
};

/// Which samples the audit trains on: of each of `features`, so few at random that a large one cannot outvote the
/// others.
std::vector<bool> draw_for_audit(std::span<const int> features, std::uint64_t seed);

/// The suspects first, by their evidence; then the others by their agreement, and last those that were not tested.
/// `held_out` is each sample's class by a model without its group.
std::vector<AuditedFeature> audit_features(const Dataset& samples, std::span<const int> groups,
                                           const HeldOutScores& held_out);

struct Separability {
  std::uint16_t first = 0;
  std::uint16_t second = 0;
  double distance = 0;  ///< Jeffries-Matusita, from 0 to 2

  /// The usual rule of thumb.
  bool is_poor() const { return distance < 1.7; }
};

/// Of each pair of classes, taken as normal distributions, the least first. Empty, with a warning, if there are too
/// many.
std::vector<Separability> separabilities(const Dataset& samples, Warnings& warnings);

/// The most that both take.
std::size_t audit_bytes(const ModelSize& size);

}  // namespace geo
