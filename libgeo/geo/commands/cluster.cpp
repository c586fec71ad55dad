#include "geo/commands/parts.hpp"
#include "geo/engine/cpu_backend.hpp"
#include "geo/learn/clusters.hpp"
#include "geo/report/model_text.hpp"
#include "geo/report/text_table.hpp"
#include "geo/samples/gather.hpp"

namespace geo::commands {
namespace {

struct ClusterCommand final : Command {
  SceneSpec scene_spec;
  MapOptions map;
  ClusterOptions wanted;
  std::string method;
  std::string scale;
  std::optional<std::size_t> max_samples;
  Isodata isodata;
  std::string model_path;

  ClusterCommand()
      : Command({"cluster", "Classify", "Cluster without labels", "Map a scene's spectral clusters, without labels",
                 "landsift cluster scene.tif --classes 8 -o clusters.tif"}) {
    add_scene(options, scene_spec);
    add_output(map.files.map, Kind::raster_output, "The map of clusters");
    options.begin_group("Clustering");
    options.add("classes", wanted.count, "How many clusters; ISODATA ends with half to twice as many")
        .range(2, limits::classes)
        .required();
    options.add("method", method, "k-means, or ISODATA, which also splits and merges clusters")
        .among({"kmeans", "isodata"})
        .by_default("kmeans")
        .essential();
    options.add("scale", scale, "Standardise each band, or leave it")
        .among({"standard", "none"})
        .by_default("standard");
    options.add("max-samples", max_samples, "The clusters are found among this many pixels, drawn at random")
        .value("N|all")
        .or_word("all")
        .range(2, limits::samples)
        .by_default("200000");
    options.begin_group("ISODATA");
    options
        .add("split-deviation", isodata.split_deviation,
             "ISODATA splits a cluster whose standard deviation in a band exceeds this share of the scene's")
        .value("S")
        .range(0)
        .by_default("0.75");
    options
        .add("merge-distance", isodata.merge_distance,
             "ISODATA merges clusters whose means are within this many of the scene's standard deviations")
        .value("D")
        .range(0)
        .by_default("0.75");
    options.add("min-share", isodata.least_share, "ISODATA dissolves a cluster with a smaller share of the pixels")
        .value("P")
        .range(0, 1)
        .by_default("0.001");
    options.begin_group("Further outputs");
    options.add("save-model", model_path, "Save the clusters as a model, for classify and batch")
        .is(Kind::file_output)
        .essential();
    add_scene_reading(options, scene_spec);
    add_encoding(options);
    options.begin_group("Further outputs");
    add_majority(options, map.cleaning);
    add_further_outputs(options, map.files);
    add_format(options, map.files.format);
  }

  void check() override {
    wanted.scale = enum_from<ScaleKind>(scale).value();
    wanted.seed = options.job.seed;
    if (method == "isodata") wanted.isodata = isodata;
    for (const Option* known : options.in_groups({"ISODATA"})) {
      if (known->is_given && !wanted.isodata)
        throw UsageError("{} needs {}", known->spelling(), option("method", "isodata"));
    }
  }

  Summary run(Job& job) const override;
};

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

constexpr std::size_t printed_bands = 13;

void summarise_signatures(Summary& summary, const Signatures& stored, const std::vector<Band>& bands) {
  const Signatures signatures = in_physical_units(stored, bands);
  const std::size_t shown = std::min(signatures.bands.size(), printed_bands);
  TextRows rows{{"id"}};
  std::copy_n(signatures.bands.begin(), shown, std::back_inserter(rows[0]));
  for (std::size_t index = 0; const Signatures::Spectrum& spectrum : signatures.classes) {
    summary.json["classes"][index].update(
        {{"mean", stored.classes[index].mean}, {"stddev", stored.classes[index].deviation}});
    ++index;
    auto& row = rows.emplace_back(1, std::to_string(spectrum.land_class.id));
    for (std::size_t band = 0; band < shown; ++band)
      row.push_back(fmt::format("{:.4g} ± {:.3g}", spectrum.mean[band], spectrum.deviation[band]));
  }
  summary.text +=
      fmt::format("Signatures: mean ± standard deviation{}\n{}\n",
                  shown < signatures.bands.size() ? fmt::format("; {} has all the bands", option("json")) : "",
                  align_columns(rows, 1));
}

Summary ClusterCommand::run(Job& job) const {
  MapOutputs outputs(job, map.files);
  const std::string staged_model = job.stage(model_path);
  const OpenScene scene = open_scene(job, scene_spec);
  const RasterInfo& info = scene.info();
  const MapRequest request{scene, map, outputs, true};
  const std::size_t pixels = request.region().pixels();
  const std::size_t most = std::min(pixels, max_samples.value_or(limits::samples));
  const std::size_t reading_bytes = sampling_bytes({most, static_cast<int>(info.bands.size())}, pixels);
  if (job.budget().is_limit) check_memory(job, request, wanted, most, reading_bytes);

  scene.prepare_sampling(job, false, true);
  const auto resident = scene.resident();
  Dataset samples = draw_pixels(resident ? *resident : *scene.raster,
                                {most, {}, job.seed(), job.budget().holding(reading_bytes), pixels});
  job.end_stage();
  const SearchKind kind = wanted.count <= most_centres_for_brute_force ? SearchKind::brute : SearchKind::packets;
  const Clusters clusters = find_clusters(samples, scene.origin, wanted, {&cpu::backend(), kind}, job.warnings());
  const Signatures signatures = signatures_of(std::exchange(samples, {}), info.bands);
  if (!staged_model.empty()) save_model(clusters.model, staged_model, model_path);
  const double training_seconds = job.seconds();

  Mapper mapper(clusters.model);
  const MapSummary mapped = map_scene(job, mapper, request);
  Summary summary = summarise_map(map.files.map, mapped, clusters.model, std::nullopt);
  summary.json.update({{"method", method}, {"inertia", clusters.inertia}});
  summary.json["seconds"]["train"] = training_seconds;
  summarise_signatures(summary, signatures, mapped.scene.bands);
  return summary;
}

}  // namespace

std::unique_ptr<Command> make_cluster() { return std::make_unique<ClusterCommand>(); }

}  // namespace geo::commands
