#include "geo/search/cpu_search.hpp"

#include <algorithm>
#include <nanoflann.hpp>

#include "geo/core/cancel.hpp"
#include "geo/core/parallel.hpp"
#include "geo/search/tree.hpp"

namespace geo::cpu {
namespace {

using math::Metric;

/// The samples as nanoflann reads them.
struct Cloud {
  Matrix points;
  std::vector<std::uint32_t> samples;

  std::size_t kdtree_get_point_count() const { return points.rows; }
  float kdtree_get_pt(std::size_t point, std::size_t feature) const { return points.row(point)[feature]; }
  template <class Box>
  bool kdtree_get_bbox(Box& /*box*/) const {
    return false;
  }
};

/// Our distance sum. nanoflann updates its bounds by adding and subtracting, so those are kept in doubles.
template <Metric M>
struct Distance {
  using ElementType = float;
  using DistanceType = double;

  explicit Distance(const Cloud& source) : cloud(source) {}

  double evalMetric(const float* pixel, std::uint32_t point, std::size_t features) const {  // NOLINT(*-naming)
    return math::distance_sum<M>(pixel, cloud.points.row(point), static_cast<int>(features));
  }
  double accum_dist(double a, double b, std::size_t /*feature*/) const {
    return M == Metric::manhattan ? std::abs(a - b) : (a - b) * (a - b);
  }

  const Cloud& cloud;
};

/// nanoflann's own result set drops equally distant samples. This one reports a radius slightly too large, and
/// orders by (distance, index).
class Nearest {
 public:
  using DistanceType = double;
  using IndexType = std::uint32_t;

  Nearest(const Cloud& cloud, int k) : cloud_(cloud), k_(k) { std::fill_n(keys_, k, math::no_neighbour); }

  bool addPoint(double sum, std::uint32_t point) {  // NOLINT(*-naming)
    const math::Neighbour key = math::neighbour_key(static_cast<float>(sum), cloud_.samples[point]);
    int at = k_ - 1;
    if (key >= keys_[at]) return true;
    for (; at > 0 && keys_[at - 1] > key; --at) keys_[at] = keys_[at - 1];
    keys_[at] = key;
    reach_ = math::reach_of(math::sum_of(keys_[k_ - 1]), cloud_.points.columns);
    return true;
  }
  double worstDist() const { return reach_; }  // NOLINT(*-naming)
  static bool full() { return true; }
  static void sort() {}
  math::Neighbour* keys() { return keys_; }

 private:
  const Cloud& cloud_;
  int k_;
  double reach_ = HUGE_VAL;
  math::Neighbour keys_[256];
};

Cloud cloud_of(const Matrix& samples, int k) {
  Cloud cloud{.samples = eligible_samples(samples, k)};
  cloud.points = Matrix(cloud.samples.size(), samples.columns);
  for (std::size_t i = 0; i < cloud.points.rows; ++i) {
    std::copy_n(samples.row(cloud.samples[i]), samples.columns, cloud.points.row(i));
  }
  return cloud;
}

/// `Features` is -1 where the count is known only at run time.
template <Metric M, int Features>
class NanoflannSearch final : public Search {
 public:
  NanoflannSearch(const Matrix& samples, const SearchSpec& spec, int leaf_size)
      : Search(spec),
        cloud_(cloud_of(samples, spec.k)),
        index_(samples.columns, cloud_, nanoflann::KDTreeSingleIndexAdaptorParams(leaf_size)) {
    // Store the points in the order of the leaves, so that each leaf is read from one place.
#if NANOFLANN_VERSION >= 0x150
    auto& order = index_.vAcc_;
#else
    auto& order = index_.vAcc;
#endif
    const std::vector<std::uint32_t> unordered = cloud_.samples;
    for (std::uint32_t i = 0; i < order.size(); ++i) {
      cloud_.samples[i] = unordered[order[i]];
      std::copy_n(samples.row(cloud_.samples[i]), samples.columns, cloud_.points.row(i));
      order[i] = i;
    }
  }

  void find(const Matrix& pixels, const std::uint8_t* valid, const Found& found) const override {
    parallel_ranges(pixels.rows, 256, [&](std::size_t begin, std::size_t end) {
      for (std::size_t row = begin; row < end; ++row) {
        if (valid && !valid[row]) continue;
        throw_if_cancelled();
        Nearest nearest(cloud_, spec().k);
        index_.findNeighbors(nearest, pixels.row(row), {});
        found(row, nearest.keys());
      }
    });
  }

 private:
  Cloud cloud_;
  nanoflann::KDTreeSingleIndexAdaptor<Distance<M>, Cloud, Features, std::uint32_t> index_;
};

/// A baseline should be at its best, so the common band counts are compiled in.
template <Metric M, int... Counts>
std::unique_ptr<Search> make_for(const Matrix& samples, const SearchSpec& spec, int leaf_size) {
  std::unique_ptr<Search> search;
  const auto make = [&]<int Count>() {
    if (!search && (Count == samples.columns || Count < 0)) {
      search = std::make_unique<NanoflannSearch<M, Count>>(samples, spec, leaf_size);
    }
  };
  (make.template operator()<Counts>(), ...);
  return search;
}

}  // namespace

std::unique_ptr<Search> make_nanoflann_search(const Matrix& samples, const SearchSpec& spec, int leaf_size) {
  return spec.metric == Metric::manhattan ? make_for<Metric::manhattan, 4, 7, 10, -1>(samples, spec, leaf_size)
                                          : make_for<Metric::euclidean, 4, 7, 10, -1>(samples, spec, leaf_size);
}

}  // namespace geo::cpu
