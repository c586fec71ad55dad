#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <functional>

#include "cuda/gpu.hpp"
#include "geo/image/cpu/kernels.hpp"
#include "geo/learn/cpu/classify_kernel.hpp"
#include "geo/learn/file/model_file.hpp"
#include "geo/learn/methods.hpp"
#include "gpu_timer.hpp"
#include "workload.hpp"

namespace bench {
namespace {

using geo::PixelType;

/// A kernel, a tile to give it, and the window to ask for.
struct Run {
  std::unique_ptr<geo::Kernel> kernel;
  geo::Tile input;
  geo::Window output;
};

/// The share of the rate at which the device copies as many bytes as the kernel reads and writes.
double share_of_copy(const Run& run, double seconds) {
  const geo::Tile result = run.kernel->run(run.input, {0, 0, 16, 16});
  const std::size_t bytes =
      (run.input.bands[0].bytes().size() + size_of(result.bands[0].type()) * run.output.pixels()) / 2;
  double copying = HUGE_VAL;
  for (int i = 0; i < 20; ++i) copying = std::min(copying, time_copy(*run.kernel, bytes));
  return copying / seconds;
}

/// On the GPU the tile is on the device already. Copying it there takes far longer than a filter, so few runs are
/// timed.
void add(const std::string& name, const std::function<Run(bool)>& prepare) {
  const auto timed = [prepare](benchmark::State& state, bool on_gpu) {
    const Run run = prepare(on_gpu);
    double best = on_gpu ? time_on_device(*run.kernel, run.input, run.output) : 0;
    while (state.KeepRunning()) {
      if (on_gpu) {
        const double seconds = time_on_device(*run.kernel, run.input, run.output);
        state.SetIterationTime(seconds);
        best = std::min(best, seconds);
      } else {
        benchmark::DoNotOptimize(run.kernel->run(run.input, run.output));
      }
    }
    state.counters["Mpixel"] = {static_cast<double>(run.output.pixels()) / 1e6,
                                benchmark::Counter::kIsIterationInvariantRate};
    if (on_gpu) state.counters["of_copy"] = share_of_copy(run, best);
  };
  if (!geo::gpu::inventory().devices.empty())
    benchmark::RegisterBenchmark((name + "/gpu").c_str(), timed, true)
        ->Unit(benchmark::kMillisecond)
        ->UseManualTime()
        ->Iterations(5);
  benchmark::RegisterBenchmark((name + "/cpu").c_str(), timed, false)->Unit(benchmark::kMillisecond)->UseRealTime();
}

/// A corner of the mosaic's first band, repeated, as an image without nodata. Wider types hold 200 times its values.
geo::Tile band_of(const Workload& workload, geo::Size size, PixelType type) {
  static const geo::Tile whole = workload.pixels().read({0, 0, 2048, 2048});
  geo::Tile tile({0, 0, size.width, size.height}, {{type}});
  tile.valid.clear();
  tile.bands[0].visit([&]<class T>(T* values) {
    for (int row = 0; row < size.height; ++row) {
      for (int col = 0; col < size.width; ++col)
        *values++ =
            static_cast<T>(whole.bands[0].at(whole.window.offset(col % 2048, row % 2048)) * (sizeof(T) > 1 ? 200 : 1));
    }
  });
  return tile;
}

void add_filter(const Workload& workload, const std::string& name, const geo::Filter& filter, PixelType type,
                int side = 8192) {
  add(fmt::format("filter/{}/{}", name, name_of(type)), [&workload, filter, type, side](bool on_gpu) {
    return Run{backend(on_gpu).make_kernel(geo::Filtering{filter, {{.type = type}}}),
               band_of(workload, {side, side}, type),
               {0, 0, side, side}};
  });
}

void add_match(const Workload& workload, geo::Size size, geo::math::MatchMeasure measure, PixelType type) {
  const char* measure_name = measure == geo::math::MatchMeasure::sad ? "sad" : "zncc";
  add(fmt::format("match/{}x{}/{}/{}", size.width, size.height, measure_name, name_of(type)), [&workload, size, measure,
                                                                                               type](bool on_gpu) {
    geo::Tile square = band_of(workload, {32, 32}, type);
    square.valid.assign(square.window.pixels(), 1);
    const geo::RotatedTemplates job(geo::Pattern(square), 36, measure, 255, {{.type = type}});
    return Run{
        backend(on_gpu).make_kernel(job), band_of(workload, size, type), {16, 16, size.width - 31, size.height - 31}};
  });
}

Run strip_for(const Workload& workload, const geo::Model& model, bool on_gpu) {
  const geo::RasterInfo& info = workload.pixels().info();
  const geo::Window strip =
      intersection(info.grid.window(), {0, 0, info.grid.width, (on_gpu ? 1 << 22 : 1 << 21) / info.grid.width});
  return {backend(on_gpu).make_kernel(geo::Classification{&model, info.bands}), workload.pixels().read(strip), strip};
}

}  // namespace

void add_saved_benchmark(const Workload& workload, const std::string& path) {
  const auto model = std::make_shared<const geo::Model>(geo::load_model(path));
  add("saved", [&workload, model](bool on_gpu) {
    Run run = strip_for(workload, *model, on_gpu);
    // A network may get only one timed run. Like its peer's, that is not the run that first touches the memory.
    run.kernel->run(run.input, run.output);
    return run;
  });
}

void add_image_benchmarks(const Workload& workload) {
  using enum geo::FilterKind;
  using geo::math::Gradient;
  for (const PixelType type : {PixelType::uint8, PixelType::uint16, PixelType::float32}) {
    for (const int size : {3, 5, 7}) add_filter(workload, fmt::format("median-{}", size), {median, size}, type);
    add_filter(workload, "sobel", {gradient, 3, Gradient::sobel}, type);
    add_filter(workload, "roberts", {gradient, 3, Gradient::roberts}, type);
    for (const int factor : {2, 3}) {
      add(fmt::format("zoom/{}/{}", factor, name_of(type)), [&workload, type, factor](bool on_gpu) {
        const geo::Zoom job({8192, 8192}, factor, false, {{.type = type}});
        const int side = on_gpu ? 16384 : 4096;
        return Run{backend(on_gpu).make_kernel(job), band_of(workload, {8192, 8192}, type), {0, 0, side, side}};
      });
    }
  }
  add_filter(workload, "median-11", {median, 11}, PixelType::uint8);
  for (const int size : {25, 51, 101})
    add_filter(workload, fmt::format("median-{}", size), {median, size}, PixelType::uint16, 2048);
  add_filter(workload, "stddev-15", {stddev, 15}, PixelType::uint8);
  for (const geo::Size size : {geo::Size{357, 338}, {1024, 1024}, {4096, 4096}}) {
    add_match(workload, size, geo::math::MatchMeasure::sad, PixelType::uint8);
    add_match(workload, size, geo::math::MatchMeasure::zncc, PixelType::uint8);
    add_match(workload, size, geo::math::MatchMeasure::sad, PixelType::uint16);
  }
}

void add_method_benchmarks(const Workload& workload, std::size_t samples) {
  for (const geo::Method* each : geo::all_methods()) {
    const geo::Method::About& method = each->about;
    if (method.needs_periods || method.needs_surroundings) continue;
    const auto model = std::make_shared<std::optional<geo::Model>>();
    add(fmt::format("method/{}", method.name), [&workload, &method, samples, model](bool on_gpu) {
      if (!*model) *model = workload.model(samples, {method.name});
      return strip_for(workload, model->value(), on_gpu);
    });
  }
}

}  // namespace bench
