#include <benchmark/benchmark.h>

#include "cuda/gpu.hpp"
#include "geo/learn/classification.hpp"
#include "geo/learn/cpu/classify_kernel.hpp"
#include "geo/learn/methods/knn/knn.hpp"
#include "geo/search/cpu_search.hpp"
#include "gpu_timer.hpp"
#include "workload.hpp"

namespace bench {
namespace {

struct Case {
  const Workload* workload;
  std::size_t samples;
  geo::Recipe recipe;
};

/// The top of the raster, about this many pixels of it.
geo::Tile top_strip(const geo::RasterSource& source, std::size_t pixels) {
  const geo::Grid& grid = source.info().grid;
  return source.read({0, 0, grid.width, std::clamp(static_cast<int>(pixels / grid.width), 1, grid.height)});
}

void report_rate(benchmark::State& state, std::size_t pixels) {
  state.counters["Mpixel"] = {static_cast<double>(pixels) / 1e6, benchmark::Counter::kIsIterationInvariantRate};
}

/// Scaling, sorting, searching and voting, on a chunk that is on the device already.
void on_gpu(benchmark::State& state, const Case& test, geo::SearchKind kind) {
  const geo::Model model = test.workload->model(test.samples, test.recipe);
  const geo::RasterSource& source = test.workload->pixels();
  const auto kernel = backend(true).make_kernel(geo::Classification{&model, source.info().bands, {}, kind});
  const geo::Tile tile = top_strip(source, kind == geo::SearchKind::brute ? 1 << 19 : kernel->needs().best_pixels);
  time_on_device(*kernel, tile, tile.window);
  while (state.KeepRunning()) state.SetIterationTime(time_on_device(*kernel, tile, tile.window));
  report_rate(state, std::ranges::count(tile.valid, 1));
}

/// The search alone, for every `step`-th run of 64 pixels in a tile, so that slow searches see the same spectra.
void on_cpu(benchmark::State& state, const Case& test, geo::SearchKind kind, std::size_t step, int leaf_size) {
  const geo::Model model = test.workload->model(test.samples, test.recipe);
  const geo::SearchSpec spec = geo::search_spec(model.recipe, kind);
  const auto& samples = model.array<geo::Matrix>("samples");
  const auto search =
      leaf_size > 0 ? geo::cpu::make_nanoflann_search(samples, spec, leaf_size) : geo::cpu::make_search(samples, spec);
  const geo::Tile tile = top_strip(test.workload->pixels(), geo::cpu::best_pixels_for(model.recipe, model.size()));
  geo::Matrix values(tile.valid.size(), static_cast<int>(tile.bands.size()));
  values.rows = 0;
  for (std::size_t pixel = 0; pixel < tile.valid.size(); ++pixel) {
    if (!tile.valid[pixel] || pixel / 64 % step != 0) continue;
    for (int band = 0; band < values.columns; ++band)
      values.row(values.rows)[band] = static_cast<float>(tile.bands[band].at(pixel));
    ++values.rows;
  }
  const geo::Matrix pixels = model.scaling.apply(values);
  while (state.KeepRunning())
    search->find(pixels, nullptr,
                 [](std::size_t, geo::math::Neighbour* nearest) { benchmark::DoNotOptimize(nearest); });
  report_rate(state, pixels.rows);
}

}  // namespace

void add_search_benchmarks(const Workload& workload, const std::vector<std::size_t>& sample_counts) {
  using geo::SearchKind;
  const std::pair<const char*, geo::Recipe> recipes[] = {
      {"plain", {"knn", {{"k", "5"}, {"metric", "euclidean"}, {"scale", "none"}, {"weights", "uniform"}}}},
      {"default", {}},
      {"euclidean", {"knn", {{"metric", "euclidean"}}}}};
  const bool has_gpu = !geo::gpu::inventory().devices.empty();
  for (const std::size_t samples : sample_counts) {
    for (const auto& recipe : recipes) {
      const Case test{&workload, samples, recipe.second};
      const auto add = [&](const std::string& search, auto... call) {
        const std::string name = fmt::format("search/{}/{}/{}", samples, recipe.first, search);
        return benchmark::RegisterBenchmark(name.c_str(), call...)->Unit(benchmark::kMillisecond);
      };
      if (has_gpu) add("gpu-packets", on_gpu, test, SearchKind::packets)->UseManualTime();
      if (has_gpu) add("gpu-screened", on_gpu, test, SearchKind::screened)->UseManualTime();
      if (has_gpu) add("gpu-brute", on_gpu, test, SearchKind::brute)->UseManualTime();
      add("cpu-packets", on_cpu, test, SearchKind::packets, 1, 0)->UseRealTime();
      add("cpu-screened", on_cpu, test, SearchKind::screened, 1, 0)->UseRealTime();
      add("cpu-brute", on_cpu, test, SearchKind::brute, 101, 0)->UseRealTime();
      for (const int leaf_size : {12, 24, 48})
        add(fmt::format("nanoflann-{}", leaf_size), on_cpu, test, SearchKind::kdtree, 23, leaf_size)->UseRealTime();
    }
  }
}

}  // namespace bench
