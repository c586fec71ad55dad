#include "cuda/launch.cuh"
#include "cuda/predictor.hpp"
#include "cuda/sort.cuh"
#include "geo/core/cancel.hpp"
#include "geo/learn/methods/random_forest/forest.hpp"

namespace geo::gpu {
namespace {

constexpr int forest_threads = 128;
constexpr int most_shared_features = 64;

/// So many trees stay in the second-level cache while every pixel goes down them.
constexpr int trees_per_launch = 10;
/// The host waits for the queue now and then, so that cancelling is prompt.
constexpr int trees_between_waits = 50 * trees_per_launch;

struct Votes {
  std::uint16_t* first;
  std::size_t step;
  __device__ std::uint16_t& operator[](int index) const { return first[index * step]; }
};

/// Pixels that end in the same part of one tree are alike, and so read the same nodes of the others.
__global__ void key_by_leaf(const DecisionTrees forest, const Features features, std::uint32_t* keys,
                            std::uint32_t* rows) {
  const std::size_t at = thread_index();
  if (at >= features.pixels) return;
  rows[at] = static_cast<std::uint32_t>(at);
  const TreeNode* root = forest.tree(0);
  std::uint32_t path = 0;
  TreeNode node = *root;
  for (int bit = 30; bit >= 0 && node.link != 0; --bit) {
    const std::uint32_t side = features[at][forest.feature_of(node.link)] > node.threshold ? 1 : 0;
    path |= side << bit;
    node = root[(node.link >> forest.feature_bits) + side];
  }
  keys[at] = features.valid[at] ? path : ~0U;
}

DeviceArray<std::uint32_t> order_by_leaf(const DecisionTrees& forest, const Features& features, Stream& stream) {
  RowSorter sorter(features.pixels, stream);
  key_by_leaf<<<blocks_for(features.pixels, forest_threads), forest_threads, 0, stream.handle()>>>(
      forest, features, sorter.keys(), sorter.rows());
  return sorter.sort(32, stream);
}

/// 0 if a pixel has too many features to keep them in shared memory.
std::size_t shared_bytes_for(int features) {
  return features <= most_shared_features ? features * forest_threads * sizeof(float) : 0;
}

/// Calls `launch(first tree)` for each few of so many trees.
template <class Launch>
void in_groups_of_trees(int trees, Stream& stream, Launch launch) {
  for (int tree = 0; tree < trees; tree += trees_per_launch) {
    if (tree > 0 && tree % trees_between_waits == 0) stream.wait();
    throw_if_cancelled();
    launch(tree);
    check_launch();
  }
}

template <bool Shared>
__global__ void __launch_bounds__(forest_threads)
    vote(const ForestView forest, const Features features, int count, const std::uint32_t* order, int first_tree,
         std::uint16_t* all_votes, const math::Decider decider) {
  extern __shared__ float shared[];
  const std::size_t position = thread_index();
  if (position >= features.pixels) return;
  const std::size_t at = order[position];
  if (!features.valid[at]) return;
  const Votes votes{all_votes + position, static_cast<std::size_t>(features.pixels)};
  const int end = min(first_tree + trees_per_launch, forest.trees);
  if (decider.wants_shares() || 2 * first_tree <= forest.trees || !forest.is_decided(votes, first_tree)) {
    const math::Strided<float, forest_threads> near{shared + threadIdx.x};
    for (int i = 0; Shared && i < count; ++i) near[i] = features[at][i];
    for (int tree = first_tree; tree < end; ++tree)
      ++votes[Shared ? forest.vote(tree, near) : forest.vote(tree, features[at])];
  }
  if (end == forest.trees) forest.store_prediction(decider, at, votes);
}

class ForestPredictor final : public Predictor {
 public:
  ForestPredictor(const Model& model, const Device& device)
      : Predictor(model, device),
        nodes_(device.keep(model.array<Buffer<std::uint32_t>>("nodes"))),
        forest_(model, nodes_.get()),
        count_(model.scaling.features()) {}

  int row_width() const override { return count_; }
  std::size_t scratch_bytes_per_pixel() const override {
    return forest_.classes * sizeof(std::uint16_t) + RowSorter::bytes_per_row;
  }

  void queue(const Features& features, const math::Decider& decider, Stream& stream) const override {
    const unsigned blocks = blocks_for(features.pixels, forest_threads);
    const DeviceArray<std::uint32_t> order = order_by_leaf(forest_, features, stream);

    const std::size_t cells = static_cast<std::size_t>(features.pixels) * forest_.classes;
    const auto votes = stream.allocate<std::uint16_t>(cells);
    check(cudaMemsetAsync(votes.get(), 0, cells * sizeof(std::uint16_t), stream.handle()));
    const std::size_t shared = shared_bytes_for(count_);
    const auto kernel = shared > 0 ? vote<true> : vote<false>;
    in_groups_of_trees(forest_.trees, stream, [&](int tree) {
      kernel<<<blocks, forest_threads, shared, stream.handle()>>>(forest_, features, count_, order.get(), tree,
                                                                  votes.get(), decider);
    });
  }

 private:
  DeviceArray<std::uint32_t> nodes_;
  ForestView forest_;
  int count_;
};

/// `first_tree` counts within the forest of `quantity`.
template <bool Shared>
__global__ void __launch_bounds__(forest_threads)
    add_leaves(const QuantityForests forests, const Features features, int count, const std::uint32_t* order,
               int quantity, int first_tree, LeafSums* all_sums, const math::Decider decider) {
  extern __shared__ float shared[];
  const std::size_t position = thread_index();
  if (position >= features.pixels) return;
  const std::size_t at = order[position];
  if (!features.valid[at]) return;
  const math::Strided<float, forest_threads> near{shared + threadIdx.x};
  for (int i = 0; Shared && i < count; ++i) near[i] = features[at][i];

  LeafSums sums = first_tree == 0 ? LeafSums() : all_sums[position];
  const int end = min(first_tree + trees_per_launch, forests.trees_each);
  for (int tree = first_tree; tree < end; ++tree) {
    const int index = quantity * forests.trees_each + tree;
    sums.add(Shared ? forests.leaf_value(index, near) : forests.leaf_value(index, features[at]));
  }
  all_sums[position] = sums;
  if (end == forests.trees_each) forests.store_estimate(decider, at, quantity, sums);
}

class ForestEstimator final : public Predictor {
 public:
  ForestEstimator(const Model& model, const Device& device)
      : Predictor(model, device),
        nodes_(device.keep(model.array<Buffer<std::uint32_t>>("nodes"))),
        forests_(model, nodes_.get()) {}

  int row_width() const override { return model_size().features; }
  std::size_t scratch_bytes_per_pixel() const override { return sizeof(LeafSums) + RowSorter::bytes_per_row; }

  void queue(const Features& features, const math::Decider& decider, Stream& stream) const override {
    const DeviceArray<std::uint32_t> order = order_by_leaf(forests_, features, stream);
    const auto sums = stream.allocate<LeafSums>(features.pixels);
    const std::size_t shared = shared_bytes_for(row_width());
    const auto kernel = shared > 0 ? add_leaves<true> : add_leaves<false>;
    for (int quantity = 0; quantity < forests_.quantities; ++quantity) {
      in_groups_of_trees(forests_.trees_each, stream, [&](int tree) {
        kernel<<<blocks_for(features.pixels, forest_threads), forest_threads, shared, stream.handle()>>>(
            forests_, features, row_width(), order.get(), quantity, tree, sums.get(), decider);
      });
    }
  }

 private:
  DeviceArray<std::uint32_t> nodes_;
  QuantityForests forests_;
};

}  // namespace

std::unique_ptr<Predictor> methods::random_forest(const Model& model, SearchKind /*search*/, const Device& device) {
  if (!model.quantities.empty()) return std::make_unique<ForestEstimator>(model, device);
  return std::make_unique<ForestPredictor>(model, device);
}

}  // namespace geo::gpu
