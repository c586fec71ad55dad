#include "geo/engine/neighbour_kernel.hpp"

#include "geo/core/limits.hpp"
#include "geo/core/parallel.hpp"
#include "geo/learn/cpu/features.hpp"
#include "geo/learn/methods.hpp"

namespace geo {
namespace {

constexpr std::size_t pixels_per_task = 4096;

class NeighbourKernel final : public Kernel {
 public:
  NeighbourKernel(const Classification& job, const Backend& backend, int k)
      : scaling_(job.scaling()),
        spec_{job.search, job.model->recipe.choice<math::Metric>("metric"), k},
        search_(backend.make_search(job.model->array<Matrix>("samples"), spec_)) {}

  /// A pixel has its features, and its neighbours both as keys and as bands.
  TileNeeds needs() const override {
    return {.bytes_per_pixel = scaling_.features() * sizeof(float) + 2 * sizeof(math::Neighbour) * (spec_.k + 1)};
  }

  Tile run(const Tile& input, const Window& output) const override {
    const Buffer<math::Neighbour> keys = search_->neighbours(cpu::Features(input, scaling_).rows());
    const std::size_t k = spec_.k;
    std::vector types(k, PixelType::float32);
    types.resize(2 * k, PixelType::uint32);
    Tile result(output, types);
    std::ranges::copy(input.valid, result.valid.begin());
    parallel_ranges(output.pixels(), pixels_per_task, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = 0; i < k; ++i) {
        for (std::size_t pixel = begin; pixel < end; ++pixel) {
          const math::Neighbour key = keys[pixel * k + i];
          result.bands[i].as<float>()[pixel] = math::distance_of_sum(math::sum_of(key), spec_.metric);
          result.bands[k + i].as<std::uint32_t>()[pixel] = math::sample_of(key);
        }
      }
    });
    return result;
  }

 private:
  Scaling scaling_;
  SearchSpec spec_;
  std::unique_ptr<NeighbourSearch> search_;
};

}  // namespace

std::unique_ptr<Kernel> make_neighbour_kernel(const Classification& job, const Backend& backend, int k) {
  const Recipe& recipe = job.model->recipe;
  if (&method_of(recipe) != &methods::knn()) throw UsageError("{} has no neighbours; knn has", recipe.method);
  const int most =
      static_cast<int>(std::min<std::size_t>(limits::neighbours, job.model->array<Matrix>("samples").rows));
  if (k > most) throw UsageError("this model can give at most {}, not {}", counted(most, "neighbour"), k);
  return std::make_unique<NeighbourKernel>(job, backend, k);
}

}  // namespace geo
