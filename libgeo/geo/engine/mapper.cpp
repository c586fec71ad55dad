#include "geo/engine/mapper.hpp"

#include "geo/core/stopwatch.hpp"
#include "geo/engine/cpu_backend.hpp"
#include "geo/engine/devices.hpp"
#include "geo/engine/neighbour_kernel.hpp"
#include "geo/learn/checks/scene_watch.hpp"
#include "geo/learn/methods.hpp"
#include "geo/search/choice.hpp"

namespace geo {

namespace {

/// About how long one core takes to map so many pixels.
double core_seconds(const Recipe& recipe, SearchKind search, const ModelSize& size, std::size_t pixels) {
  const Method& method = method_of(recipe);
  return method.seconds_per_pixel(method.complete(recipe, size), search, size) * static_cast<double>(pixels);
}

}  // namespace

void anticipate_mapping(Engine& engine, const Recipe& recipe, std::optional<SearchKind> wanted, const ModelSize& size,
                        std::size_t pixels) {
  const SearchKind kind = choose_search(wanted, size.samples, size.features);
  if (kind != SearchKind::kdtree) engine.devices().anticipate(core_seconds(recipe, kind, size, pixels));
}

SearchChoice place_search(Engine& engine, const Recipe& recipe, std::optional<SearchKind> wanted, const ModelSize& size,
                          std::size_t pixels) {
  const SearchKind kind = choose_search(wanted, size.samples, size.features);
  if (kind != SearchKind::kdtree)
    return {&engine.devices().choose(core_seconds(recipe, kind, size, pixels), engine.warnings()), kind};
  if (engine.devices().insists_on_gpu()) throw UsageError("{} runs on the CPU only", option("search", "kdtree"));
  return {&cpu::backend(), kind};
}

std::pair<std::shared_ptr<const Kernel>, SearchChoice> Mapper::kernel_for(Engine& engine, const MapWork& work) {
  check_is_of_pixels(model_, "the model");
  const std::scoped_lock lock(mutex_);
  const std::size_t pixels = std::max(work.all_pixels, work.region.pixels());
  const SearchChoice search = place_search(engine, model_.recipe, work.search, model_.size(), pixels);
  const Classification job{&model_, work.features.info().bands, work.rules, search.kind, work.is_filtered};
  KernelKey key{search.backend, search.kind, work.rules, work.neighbours, work.held_out, work.is_filtered};
  for (const Band& band : job.scene_bands) key.bands.emplace_back(band.type, band.scale, band.offset);
  if (kernel_ && key == key_) return {kernel_, search};

  kernel_.reset();  // or its index would be held beside the new one
  if (work.neighbours > 0) {
    kernel_ = make_neighbour_kernel(job, *search.backend, work.neighbours);
  } else if (work.held_out) {
    kernel_ = make_held_out_kernel(job, *work.held_out, *search.backend);
  } else {
    kernel_ = search.backend->make_kernel(job);
  }
  key_ = key;
  engine.end_stage();
  return {kernel_, search};
}

Mapped Mapper::apply(Engine& engine, const MapWork& work, const std::function<void(Tile&)>& sink) {
  const Stopwatch watch;
  const auto [kernel, search] = kernel_for(engine, work);
  Mapped mapped{.device = search.backend->name(), .setup_seconds = watch.seconds()};
  if (method_of(model_.recipe).about.searches) mapped.search = search.kind;

  const SceneWatch watched(work.features, work.region, work.thumbnail);
  const RasterSource& source = work.check == PixelCheck::none ? work.features : watched;
  const TilePlan plan =
      plan_tiles({source.info(), work.region, *kernel, work.output_bytes}, engine.budget().holding(work.held_bytes));
  const Task task = engine.begin_task(model_.quantities.empty() ? "classifying" : "estimating");
  const ResumedRun run = resume_tiles(source, *kernel, plan, sink, task.progress, work.resuming);
  mapped.stages = run.stages;
  mapped.resumed_pixels = run.taken_over;
  engine.end_stage();

  source.report(task.warnings);
  if (work.check >= PixelCheck::range_warns)
    watched.compare(model_, work.check == PixelCheck::range_stops, task.warnings);
  return mapped;
}

}  // namespace geo
