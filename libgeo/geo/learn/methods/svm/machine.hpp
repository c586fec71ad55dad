#pragma once

// A support vector machine for each pair of classes. A model's arrays are "gamma"; the support "vectors", class by
// class; their "classes"; their "weights" against each other class; and each pair's "offsets". A pair's decision value
// is the log of the odds for its first class.

#include "geo/learn/model.hpp"

namespace geo {

/// So many support vectors are compared with a pixel at once.
inline constexpr int block_vectors = 8;

/// Of the classes `first` < `second`.
GEO_INLINE int pair_index(int first, int second) { return second * (second - 1) / 2 + first; }
GEO_INLINE int pair_count(int classes) { return pair_index(0, classes); }

/// e^−x for x ≥ 0, to five digits, and no less than e^−20. F is float or a vector.
template <class F>
GEO_INLINE F decay(F x) {
  const F y = math::lesser(x, F{} + 20.0F) * (-1 / 64.0F);
  F power = 1 + y * (1 + y * (1 / 2.0F + y * (1 / 6.0F + y * (1 / 24.0F + y * (1 / 120.0F + y * (1 / 720.0F))))));
  GEO_UNROLL
  for (int i = 0; i < 6; ++i) power *= power;
  return power;
}

/// The machines, in host or device memory.
struct Machines {
  /// A block has the features of its vectors, side by side, and then their weights in the same way.
  const float* blocks;
  const std::uint16_t* block_classes;
  const float* offsets;
  int block_count;
  int features;
  int classes;
  float gamma;

  GEO_INLINE const float* block(int index) const {
    return blocks + static_cast<std::size_t>(index) * (features + classes - 1) * block_vectors;
  }

  /// The radial kernel of the pixel and each vector of a block.
  template <class F, class Pixel>
  GEO_INLINE void kernel_values(const float* vectors, const Pixel& pixel, F (&values)[block_vectors]) const {
    GEO_UNROLL
    for (F& value : values) value = F{};
    for (int feature = 0; feature < features; ++feature, vectors += block_vectors) {
      const F own = pixel[feature];
      GEO_UNROLL
      for (int i = 0; i < block_vectors; ++i) values[i] += (own - vectors[i]) * (own - vectors[i]);
    }
    GEO_UNROLL
    for (F& value : values) value = decay<F>(value * gamma);
  }

  /// Gives each pair's decision value to `sums[pair]`.
  template <class F, class Pixel, class Sums>
  GEO_INLINE void decide(const Pixel& pixel, const Sums& sums) const {
    for (int pair = 0; pair < pair_count(classes); ++pair) sums[pair] = F{} + offsets[pair];
    for (int index = 0; index < block_count; ++index) {
      F values[block_vectors];
      kernel_values(block(index), pixel, values);
      const float* weights = block(index) + features * block_vectors;
      const int own = block_classes[index];
      for (int other = 0; other < classes - 1; ++other, weights += block_vectors) {
        auto& sum = sums[other < own ? pair_index(other, own) : pair_index(own, other + 1)];
        F total = sum;
        GEO_UNROLL
        for (int i = 0; i < block_vectors; ++i) total += weights[i] * values[i];
        sum = total;
      }
    }
  }

  /// From the decision values: a class's log odds against the likeliest class are those of its worst contest. So a
  /// class that beats all the others wins, as it would a vote.
  template <class F, class Sums>
  GEO_INLINE F logit(const Sums& sums, int own) const {
    F worst{};
    for (int other = 0; other < own; ++other) worst = math::lesser<F>(-sums[pair_index(other, own)], worst);
    for (int other = own + 1; other < classes; ++other) worst = math::lesser<F>(sums[pair_index(own, other)], worst);
    return worst;
  }
};

/// What `Machines` points to. A class's last block is filled up with vectors of weight 0.
struct MachineBlocks {
  std::vector<float> blocks;
  std::vector<std::uint16_t> block_classes;
  std::vector<float> offsets;
  int features;
  int classes;
  float gamma;

  MachineBlocks(int feature_count, int class_count, float kernel_gamma)
      : offsets(pair_count(class_count)), features(feature_count), classes(class_count), gamma(kernel_gamma) {}
  explicit MachineBlocks(const Model& model);

  void add(const float* vector, const float* weights, std::uint16_t own_class);
  Machines view() const {
    return {
        blocks.data(), block_classes.data(), offsets.data(), static_cast<int>(block_classes.size()), features, classes,
        gamma};
  }

 private:
  int filled_ = block_vectors;  // of the last block
};

}  // namespace geo
