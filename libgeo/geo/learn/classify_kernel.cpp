#include <algorithm>

#include "geo/core/parallel.hpp"
#include "geo/image/cpu/kernels.hpp"
#include "geo/learn/classify_kernel.hpp"
#include "geo/learn/cpu_features.hpp"
#include "geo/pipeline/chain.hpp"
#include "geo/search/cpu_search.hpp"

namespace geo::cpu {
namespace {

class ClassifyKernel final : public Kernel {
 public:
  explicit ClassifyKernel(const Classification& job)
      : job_(job), scaling_(job.scaling()), ids_(job.class_ids()), bands_(job.output_bands()) {
    if (method_of(job.model->recipe).searches) search_ = make_search(job.model->samples, job.search_spec());
  }

  TileNeeds needs() const override {
    return {.bytes_per_pixel =
                pixel_bytes(bands_) + (search_ ? scaling_.features() * sizeof(float) + sizeof(std::uint64_t) : 0)};
  }

  Tile run(const Tile& input, const Window& output) const override {
    Tile result(output, types_of(bands_));
    std::ranges::copy(input.valid, result.valid.begin());
    std::vector<void*> planes;
    std::vector<float*> shares;
    for (Plane& plane : result.bands) {
      if (planes.size() >= job_.first_probability()) {
        std::ranges::fill(plane.bytes(), 0);
        shares.push_back(plane.as<float>());
      }
      planes.push_back(plane.bytes().data());
    }
    const PredictionJob work{job_.model, &scaling_, &input, job_.decider(planes, ids_.data(), shares.data())};
    with_method(job_.model->recipe, [&](auto method) { predict(method, work); });
    return result;
  }

 private:
  static void in_pieces(const PredictionJob& work, std::size_t pixels,
                        void (*predict)(const PredictionJob&, std::size_t, int)) {
    parallel_ranges(work.tile->window.pixels(), pixels,
                    [&](std::size_t begin, std::size_t end) { predict(work, begin, static_cast<int>(end - begin)); });
  }

  template <CostMethod M>
  static void predict(M /*method*/, const PredictionJob& work) {
    in_pieces(work, 8192, predict_by_costs);
  }

  void predict(RandomForest /*method*/, const PredictionJob& work) const {
    const std::size_t bytes = scaling_.features() * sizeof(float) + ids_.size() * sizeof(std::uint16_t);
    const std::size_t share = work.tile->window.pixels() / thread_count();
    in_pieces(work, std::max<std::size_t>(std::min(share, (std::size_t{2} << 20) / bytes), 256), predict_by_forest);
  }

  void predict(NearestNeighbours /*method*/, const PredictionJob& work) const {
    Matrix features(work.tile->window.pixels(), scaling_.features());
    parallel_ranges(features.rows, 8192, [&](std::size_t begin, std::size_t end) {
      make_feature_rows(scaling_, *work.tile, begin, static_cast<int>(end - begin), features.row(begin));
    });
    const Recipe& recipe = job_.model->recipe;
    const math::VoteRule rule{recipe.k, recipe.metric, recipe.weights, job_.model->classes.data()};
    search_->find(features, work.tile->valid.data(),
                  [&](std::size_t pixel, math::Neighbour* nearest) { work.decider.store_vote(pixel, rule, nearest); });
  }

  Classification job_;
  Scaling scaling_;
  std::vector<std::int32_t> ids_;
  std::vector<Band> bands_;
  std::unique_ptr<Search> search_;
};

}  // namespace

std::unique_ptr<Kernel> make_kernel(const Classification& job) {
  auto chain = std::make_unique<ChainKernel>();
  for (const Filtering& filter : job.filters_before()) chain->add(make_kernel(filter));
  chain->add(std::make_unique<ClassifyKernel>(job));
  for (const Filtering& filter : job.filters_after()) chain->add(make_kernel(filter));
  return chain;
}

}  // namespace geo::cpu
