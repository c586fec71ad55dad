// The trees are small, so a vector of pixels tries all the splits of each in turn, on bytes and without a branch.

#include "geo/image/cpu/patch.hpp"
#include "geo/learn/methods/boosting/parts.hpp"
#include "geo/math/probabilities.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geo/learn/methods/boosting/predictor.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace geo::cpu::HWY_NAMESPACE {

using Bytes = Lanes<std::int8_t, GEO_VECTOR_BYTES>;
constexpr int pixels = Features::piece_pixels;

/// Gives each pixel of a piece the node at which it leaves the tree.
HWY_INLINE void find_leaves(std::span<const ByteSplit> splits, const std::int8_t* codes, std::int8_t* leaves) {
  constexpr int vectors = 8;
  for (int start = 0; start < pixels; start += vectors * Bytes::count) {
    Bytes::Vector nodes[vectors] = {};
    for (const ByteSplit split : splits) {
      const std::int8_t* own = codes + split.feature * pixels + start;
      const Bytes::Vector node = Bytes::Vector{} + split.node;
      const Bytes::Vector code = Bytes::Vector{} + split.code;
      const Bytes::Vector child = Bytes::Vector{} + split.child;
      GEO_UNROLL
      for (int i = 0; i < vectors; ++i)  // a comparison that holds is -1
        nodes[i] = nodes[i] == node ? child - (Bytes::load(own + i * Bytes::count) > code) : nodes[i];
    }
    GEO_UNROLL
    for (int i = 0; i < vectors; ++i) Bytes::store(nodes[i], leaves + start + i * Bytes::count);
  }
}

/// Adds the values of the trees from `first` on to the logits of a piece.
template <int Trees>
HWY_INLINE void add_trees(const ByteTrees& trees, int first, const std::int8_t* codes, float* logits) {
  alignas(64) std::int8_t leaves[Trees][pixels];
  const TreeNode* roots[Trees];
  for (int i = 0; i < Trees; ++i) {
    find_leaves(trees.splits[first + i], codes, leaves[i]);
    roots[i] = trees.view.tree(first + i);
  }
  for (int n = 0; n < pixels; ++n) {
    float sum = logits[n];
    GEO_UNROLL
    for (int i = 0; i < Trees; ++i) sum += roots[i][leaves[i][n]].threshold;
    logits[n] = sum;
  }
}

void sum_trees(const ByteTrees& trees, int first, int end, const std::int8_t* codes, float* logits) {
  constexpr int at_once = 5;
  for (; first + at_once <= end; first += at_once) add_trees<at_once>(trees, first, codes, logits);
  for (; first < end; ++first) add_trees<1>(trees, first, codes, logits);
}

}  // namespace geo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace geo::cpu {

HWY_EXPORT(sum_trees);

namespace {

/// Vectors compare bytes with their signs, so the code of bin 0 is the least of those.
constexpr int least_code = -128;

class BoostingPredictor final : public Predictor {
 public:
  explicit BoostingPredictor(const Model& model)
      : Predictor(model), trees_{{model, model.array<Buffer<std::uint32_t>>("nodes").data()}}, ranges_(model.ranges()) {
    for (const std::vector<float>& thresholds : thresholds_of(model)) bins_.emplace_back(thresholds);
    const BoostedTrees& view = trees_.view;
    for (int tree = 0; tree < view.trees; ++tree) {
      std::vector<ByteSplit>& splits = trees_.splits.emplace_back();
      for (const TreeNode& node : view.nodes_of(tree)) {
        if (node.link == 0) continue;
        const auto feature = static_cast<int>(view.feature_of(node.link));
        std::uint8_t bin = 0;
        bins_[feature].find({&node.threshold, 1}, &bin);
        splits.push_back({feature, static_cast<std::int8_t>(&node - view.tree(tree)),
                          static_cast<std::int8_t>(least_code + bin),
                          static_cast<std::int8_t>(node.link >> view.feature_bits)});
      }
    }
  }

  void score(const Features& features, const math::Decider& decider) const override {
    constexpr int pixels = Features::piece_pixels;
    const BoostedTrees& view = trees_.view;
    features.for_each_piece(1, [&](const float* planes, std::size_t first, int count) {
      Scratch<std::uint8_t> codes(bins_.size() * pixels);
      for (std::size_t i = 0; i < bins_.size(); ++i)
        bins_[i].find({planes + i * Features::piece_pitch, pixels}, &codes[i * pixels]);
      for (std::uint8_t& code : codes) code += least_code;
      Scratch<float> logits(view.outputs * pixels, 0);
      for (int index = 0; index < view.outputs; ++index) {
        HWY_DYNAMIC_DISPATCH(sum_trees)
        (trees_, index * view.rounds, (index + 1) * view.rounds, reinterpret_cast<const std::int8_t*>(codes.data()),
         &logits[index * pixels]);
      }
      for (int n = 0; n < count; ++n)
        math::store_outputs(decider, first + n, view.outputs, math::Strided<const float, pixels>{&logits[n]},
                            ranges_.data());
    });
  }

 private:
  ByteTrees trees_;
  Buffer<float> ranges_;
  std::vector<Bins> bins_;
};

}  // namespace

std::unique_ptr<Predictor> make_boosting_predictor(const Model& model) {
  return std::make_unique<BoostingPredictor>(model);
}

}  // namespace geo::cpu
#endif
