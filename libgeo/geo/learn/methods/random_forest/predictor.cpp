#include "geo/core/cancel.hpp"
#include "geo/core/parallel.hpp"
#include "geo/learn/methods/random_forest/forest.hpp"
#include "geo/learn/methods/random_forest/parts.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geo/learn/methods/random_forest/predictor.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace geo::cpu::HWY_NAMESPACE {

/// Pixels that go down a tree together: enough to hide each step's latency, and few enough to stay in the first cache.
constexpr int group_pixels = 256;

struct Batch {
  DecisionTrees forest;
  int features;
  const float* values;  // [pixel][feature]
};

// `descend` takes all the pixels one level down at a time, and drops those that have reached a leaf. Then it calls
// `arrive(pixel, value of its leaf)` for each. Vectors pay only
// where the instruction set can pack their lanes.
#if HWY_TARGET <= HWY_AVX3
template <class Arrive>
void descend(const Batch& batch, const TreeNode* root, std::span<const std::int32_t> chosen, Arrive arrive) {
  namespace hn = hwy::HWY_NAMESPACE;
  constexpr hn::ScalableTag<float> floats;
  constexpr hn::ScalableTag<std::int32_t> ints;
  constexpr hn::ScalableTag<std::uint32_t> words;
  constexpr int lanes = hn::MaxLanes(floats);
  std::int32_t pixels[group_pixels + lanes] = {};
  std::int32_t places[group_pixels + lanes] = {};
  std::int32_t arrived[group_pixels + lanes];
  float leaves[group_pixels + lanes];
  std::ranges::copy(chosen, pixels);
  const auto* thresholds = reinterpret_cast<const float*>(root);
  const auto* links = reinterpret_cast<const std::int32_t*>(root) + 1;
  const int bits = batch.forest.feature_bits;
  std::size_t done = 0;
  for (std::size_t left = chosen.size(), kept = 0; left > 0; left = std::exchange(kept, 0)) {
    std::fill_n(places + left, lanes, 0);
    std::fill_n(pixels + left, lanes, 0);
    for (std::size_t i = 0; i < left; i += lanes) {
      const auto pixel = hn::LoadU(ints, pixels + i);
      const auto place = hn::LoadU(ints, places + i);
      const auto link = hn::GatherIndex(ints, links, place + place);
      const auto threshold = hn::GatherIndex(floats, thresholds, place + place);
      const auto feature = hn::And(link, hn::Set(ints, (1 << bits) - 1));
      const auto value = hn::GatherIndex(floats, batch.values, pixel * hn::Set(ints, batch.features) + feature);
      const auto child = hn::BitCast(ints, hn::ShiftRightSame(hn::BitCast(words, link), bits)) -
                         hn::BitCast(ints, hn::VecFromMask(floats, value > threshold));
      const auto live = hn::FirstN(ints, left - i);
      const auto leaf = hn::And(live, link == hn::Zero(ints));
      const auto onward = hn::AndNot(leaf, live);
      hn::StoreU(hn::Compress(pixel, leaf), ints, arrived + done);
      hn::StoreU(hn::Compress(threshold, hn::RebindMask(floats, leaf)), floats, leaves + done);
      hn::StoreU(hn::Compress(pixel, onward), ints, pixels + kept);
      hn::StoreU(hn::Compress(child, onward), ints, places + kept);
      done += hn::CountTrue(ints, leaf);
      kept += hn::CountTrue(ints, onward);
    }
  }
  for (std::size_t i = 0; i < done; ++i) arrive(arrived[i], leaves[i]);
}

#else
template <class Arrive>
void descend(const Batch& batch, const TreeNode* root, std::span<const std::int32_t> chosen, Arrive arrive) {
  if (root->link == 0) {
    for (const std::int32_t pixel : chosen) arrive(pixel, root->threshold);
    return;
  }
  const DecisionTrees forest = batch.forest;
  const float* values = batch.values;
  std::uint32_t starts[group_pixels];  // of each pixel's features
  std::uint32_t places[group_pixels] = {};
  std::int32_t pixels[group_pixels];
  std::int32_t arrived[group_pixels];
  float leaves[group_pixels];
  for (std::size_t i = 0; i < chosen.size(); ++i) starts[i] = (pixels[i] = chosen[i]) * batch.features;
  std::size_t done = 0;
  for (std::size_t left = chosen.size(), kept = 0; left > 0; left = std::exchange(kept, 0)) {
    // Dropping pixels costs as much as several levels, so those at a leaf wait there a while.
    constexpr int first_levels = 12;
    constexpr int later_levels = 6;
    for (int level = 0; level < (done == 0 ? first_levels : later_levels); ++level) {
      for (std::size_t i = 0; i < left; ++i) {
        const TreeNode node = root[places[i]];
        const std::uint32_t above = values[starts[i] + forest.feature_of(node.link)] > node.threshold ? 1 : 0;
        places[i] = math::greater(places[i], (node.link >> forest.feature_bits) + above);
      }
    }
    TreeNode reached[group_pixels];
    for (std::size_t i = 0; i < left; ++i) reached[i] = root[places[i]];
    for (std::size_t i = 0; i < left; ++i) {
      const std::uint32_t onward = reached[i].link != 0 ? 1 : 0;
      arrived[done] = pixels[i];
      leaves[done] = reached[i].threshold;
      std::tie(starts[kept], places[kept], pixels[kept]) = std::tuple(starts[i], places[i], pixels[i]);
      kept += onward;
      done += 1 - onward;
    }
  }
  for (std::size_t i = 0; i < done; ++i) arrive(arrived[i], leaves[i]);
}
#endif

template <class Arrive>
void descend_in_groups(const Batch& batch, int tree, std::span<const std::int32_t> pixels, Arrive arrive) {
  throw_if_cancelled();
  for (std::size_t i = 0; i < pixels.size(); i += group_pixels) {
    const std::size_t count = std::min<std::size_t>(group_pixels, pixels.size() - i);
    descend(batch, batch.forest.tree(tree), pixels.subspan(i, count), arrive);
  }
}

/// `votes` is [pixel][class].
void vote(const Batch& batch, int tree, std::span<const std::int32_t> pixels, std::uint16_t* votes, int classes) {
  descend_in_groups(batch, tree, pixels,
                    [=](int pixel, float leaf) { ++votes[pixel * classes + static_cast<int>(leaf)]; });
}

/// The features of `count` pixels from `first` on, and which of those are valid.
struct PixelRows {
  Buffer<float> values;
  std::vector<std::int32_t> valid;

  PixelRows(const Features& source, std::size_t first, int count)
      : values(static_cast<std::size_t>(count) * source.count()) {
    source.copy_rows(first, count, values.data());
    for (int pixel = 0; pixel < count; ++pixel) {
      if (source.valid()[first + pixel]) valid.push_back(pixel);
    }
  }
};

/// Tree by tree, so that each is read into the cache once for the whole batch.
void score_by_forest(const ForestView& forest, const Features& source, std::size_t first, int count,
                     const math::Decider& decider) {
  PixelRows rows(source, first, count);
  const Batch batch{forest, source.count(), rows.values.data()};
  std::vector<std::uint16_t> votes(static_cast<std::size_t>(count) * forest.classes);
  std::vector<std::int32_t>& open = rows.valid;
  for (int tree = 0; tree < forest.trees; ++tree) {
    const bool may_be_decided = !decider.wants_shares() && 2 * tree > forest.trees;
    if (may_be_decided && tree % 4 == 0)
      std::erase_if(open, [&](int pixel) { return forest.is_decided(&votes[pixel * forest.classes], tree); });
    vote(batch, tree, open, votes.data(), forest.classes);
  }
  for (int pixel = 0; pixel < count; ++pixel)
    forest.store_prediction(decider, first + pixel, &votes[pixel * forest.classes]);
}

void estimate_by_forests(const QuantityForests& forests, const Features& source, std::size_t first, int count,
                         const math::Decider& decider) {
  const PixelRows rows(source, first, count);
  const Batch batch{forests, source.count(), rows.values.data()};
  for (int quantity = 0; quantity < forests.quantities; ++quantity) {
    std::vector<LeafSums> sums(count);
    for (int tree = quantity * forests.trees_each; tree < (quantity + 1) * forests.trees_each; ++tree)
      descend_in_groups(batch, tree, rows.valid, [&](int pixel, float leaf) { sums[pixel].add(leaf); });
    for (const int pixel : rows.valid) forests.store_estimate(decider, first + pixel, quantity, sums[pixel]);
  }
}

std::vector<std::uint16_t> vote_out_of_bag(const ForestView& forest, std::span<const GrownTree> trees,
                                           const Matrix& samples, std::size_t first, int count) {
  const Batch batch{forest, samples.columns, samples.row(first)};
  std::vector<std::uint16_t> votes(static_cast<std::size_t>(count) * forest.classes);

  std::vector<std::int32_t> left_out(count);
  for (int tree = 0; tree < forest.trees; ++tree) {
    std::size_t end = 0;
    for (int row = 0; row < count; ++row) {
      left_out[end] = row;
      end += trees[tree].in_bag[first + row] ? 0 : 1;
    }
    vote(batch, tree, std::span(left_out).first(end), votes.data(), forest.classes);
  }
  return votes;
}

}  // namespace geo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace geo::cpu {

HWY_EXPORT(score_by_forest);
HWY_EXPORT(estimate_by_forests);
HWY_EXPORT(vote_out_of_bag);

namespace {

/// A batch's features and votes stay in the second-level cache.
constexpr std::size_t batch_bytes = std::size_t{2} << 20;
constexpr std::size_t smallest_batch = 256;

class ForestPredictor final : public Predictor {
 public:
  using Predictor::Predictor;

  void score(const Features& features, const math::Decider& decider) const override {
    const std::uint32_t* words = model().array<Buffer<std::uint32_t>>("nodes").data();
    const std::size_t tally_bytes =
        decider.estimates ? sizeof(LeafSums) : model().legend.size() * sizeof(std::uint16_t);
    const std::size_t bytes = features.count() * sizeof(float) + tally_bytes;
    const std::size_t batch = std::min(features.pixels() / thread_count(), batch_bytes / bytes);
    parallel_ranges(features.pixels(), std::max(batch, smallest_batch), [&](std::size_t begin, std::size_t end) {
      const auto count = static_cast<int>(end - begin);
      if (decider.estimates) {
        HWY_DYNAMIC_DISPATCH(estimate_by_forests)({model(), words}, features, begin, count, decider);
      } else {
        HWY_DYNAMIC_DISPATCH(score_by_forest)({model(), words}, features, begin, count, decider);
      }
    });
  }
};

}  // namespace

std::vector<std::uint16_t> out_of_bag_votes(const ForestView& forest, std::span<const GrownTree> trees,
                                            const Matrix& samples, std::size_t first, int count) {
  return HWY_DYNAMIC_DISPATCH(vote_out_of_bag)(forest, trees, samples, first, count);
}

std::unique_ptr<Predictor> make_forest_predictor(const Model& model) {
  return std::make_unique<ForestPredictor>(model);
}

}  // namespace geo::cpu
#endif
