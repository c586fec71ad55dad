#include "geo/jobs/cluster.hpp"

#include "geo/core/limits.hpp"
#include "geo/engine/cpu_backend.hpp"
#include "geo/samples/gather.hpp"

namespace geo::jobs {
namespace {

/// With so few centres, building a tree in every round costs more than it saves.
constexpr int most_centres_for_brute_force = 256;

void check_memory(const Job& job, const MapRequest& request, const ClusterOptions& clusters, std::size_t samples,
                  std::size_t reading_bytes) {
  const RasterInfo& info = request.scene.info();
  MemoryForecast memory(job.budget());
  memory.add_stage(sampling_scan(*request.scene.raster, nullptr).bytes(), reading_bytes);
  memory.add_stage({info.decoder_bytes}, clustering_bytes(samples, info.bands.size()));
  Legend classes;
  for (int id = 1; id <= clusters.most_clusters(); ++id) classes.set({.id = id});
  forecast_mapping(memory, job,
                   {{"min-distance"}, {samples, static_cast<int>(info.bands.size()), classes.size()}, classes}, info,
                   request.options, request.outputs);
  memory.check();
}

ClusterResult map_clusters(Job& job, const ClusterSceneOptions& options) {
  MapOutputs outputs(job, options.map.files);
  const std::string model_path = job.stage(options.save_model);
  const OpenScene scene = open_scene(job, options.scene);
  const RasterInfo& info = scene.info();
  const MapRequest request{scene, options.map, outputs, true};
  ClusterOptions wanted = options.clusters;
  wanted.seed = job.seed();

  const std::size_t pixels = request.region().pixels();
  const std::size_t most = std::min(pixels, options.max_samples.value_or(limits::samples));
  const std::size_t reading_bytes = sampling_bytes({most, static_cast<int>(info.bands.size())}, pixels);
  if (job.budget().is_limit) check_memory(job, request, wanted, most, reading_bytes);

  ClusterResult result;
  {
    Dataset samples = draw_pixels(*scene.raster, {most, {}, job.seed(), job.budget().holding(reading_bytes), pixels});
    job.end_stage();
    const SearchKind kind = wanted.count <= most_centres_for_brute_force ? SearchKind::brute : SearchKind::packets;
    result.clusters = find_clusters(samples, scene.origin, wanted, {&cpu::backend(), kind}, job.warnings());
    result.signatures = signatures_of(samples, info.bands);
  }
  if (!model_path.empty()) save_model(result.clusters.model, model_path, options.save_model);
  result.training_seconds = job.seconds();
  Mapper mapper(result.clusters.model);
  result.map = map_scene(job, mapper, request);
  result.seconds = job.seconds();
  return result;
}

}  // namespace

ClusterResult cluster(Engine& engine, const ClusterSceneOptions& options) {
  return run_job(engine, "cluster", options.job, options.scene.inputs(),
                 [&](Job& job) { return map_clusters(job, options); });
}

}  // namespace geo::jobs
