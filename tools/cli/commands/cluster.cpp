#include "geo/jobs/cluster.hpp"
#include "command.hpp"
#include "geo/commands/summary/model.hpp"
#include "geo/core/text.hpp"
#include "geo/report/model_text.hpp"
#include "geo/report/text_table.hpp"
#include "options/mapping.hpp"

namespace landsift::commands::cluster {
namespace {

constexpr std::size_t printed_bands = 13;

const Option output = opt::output(Kind::raster_output, "The map of clusters");
const Option classes{.name = "classes",
                     .kind = Kind::integer,
                     .value_name = "N",
                     .help = "How many clusters; ISODATA ends with half to twice as many",
                     .minimum = 2,
                     .maximum = geo::limits::classes,
                     .required = true};
const Option method{.name = "method",
                    .kind = Kind::choice,
                    .help = "k-means, or ISODATA, which also splits and merges clusters",
                    .fallback = "kmeans",
                    .choices = {"kmeans", "isodata"}};
const Option scale{.name = "scale",
                   .kind = Kind::choice,
                   .help = "Standardise each band, or leave it",
                   .fallback = "standard",
                   .choices = {"standard", "none"}};
const Option max_samples{.name = "max-samples",
                         .kind = Kind::integer,
                         .value_name = "N|all",
                         .help = "The clusters are found among this many pixels, drawn at random",
                         .fallback = "200000",
                         .choices = {"all"},
                         .minimum = 2,
                         .maximum = geo::limits::samples};
const Option split{
    .name = "split-deviation",
    .kind = Kind::number,
    .value_name = "S",
    .help = "ISODATA splits a cluster whose standard deviation in a band exceeds this share of the scene's",
    .fallback = "0.75",
    .minimum = 0};
const Option merge{
    .name = "merge-distance",
    .kind = Kind::number,
    .value_name = "D",
    .help = "ISODATA merges clusters whose means are within this many of the scene's standard deviations",
    .fallback = "0.75",
    .minimum = 0};
const Option min_share{.name = "min-share",
                       .kind = Kind::number,
                       .value_name = "P",
                       .help = "ISODATA dissolves a cluster with a smaller share of the pixels",
                       .fallback = "0.001",
                       .minimum = 0,
                       .maximum = 1};
const Option save_model{.name = "save-model",
                        .kind = Kind::file_output,
                        .value_name = "FILE",
                        .help = "Save the clusters as a model, for classify and batch"};

geo::ClusterOptions given_options(const Arguments& args) {
  geo::ClusterOptions options{args.number<int>(classes).value(),
                              geo::enum_from<geo::ScaleKind>(args.text(scale)).value()};
  if (args.text(method) == "isodata") {
    options.isodata = {args.numbers(split)[0], args.numbers(merge)[0], args.numbers(min_share)[0]};
  } else {
    args.refuse({&split, &merge, &min_share}, "needs --method isodata");
  }
  return options;
}

void summarise_signatures(Summary& summary, const geo::Signatures& stored, const std::vector<geo::Band>& bands) {
  const geo::Signatures signatures = geo::in_physical_units(stored, bands);
  const std::size_t shown = std::min(signatures.bands.size(), printed_bands);
  geo::TextRows rows{{"id"}};
  std::copy_n(signatures.bands.begin(), shown, std::back_inserter(rows[0]));
  for (std::size_t index = 0; const geo::Signatures::Spectrum& spectrum : signatures.classes) {
    summary.json["classes"][index].update(
        {{"mean", stored.classes[index].mean}, {"stddev", stored.classes[index].deviation}});
    ++index;
    auto& row = rows.emplace_back(1, std::to_string(spectrum.land_class.id));
    for (std::size_t band = 0; band < shown; ++band)
      row.push_back(fmt::format("{:.4g} ± {:.3g}", spectrum.mean[band], spectrum.deviation[band]));
  }
  summary.text +=
      fmt::format("Signatures: mean ± standard deviation{}\n{}\n",
                  shown < signatures.bands.size() ? "; --json has all the bands" : "", geo::align_columns(rows, 1));
}

Summary run_cluster(geo::Engine& engine, const Arguments& args) {
  const jobs::ClusterResult result = jobs::cluster(
      engine, {job_options(args), scene_spec(args), given_options(args), args.number<std::size_t>(max_samples),
               map_options(args, args.text(output)), args.text(save_model)});
  Summary summary = summarise_map(args.text(output), result.map, result.clusters.model, std::nullopt);
  summary.json.update({{"method", args.text(method)},
                       {"inertia", result.clusters.inertia},
                       {"seconds", {{"train", result.training_seconds}}}});
  summarise_signatures(summary, result.signatures, result.map.scene.bands);
  conclude_map(summary, "classify", args.text(output), result.map, result.seconds);
  return summary;
}

}  // namespace

Command command() {
  return {
      "cluster", "Map a scene's spectral clusters, without labels",
      "landsift cluster scene.tif --classes 8 -o clusters.tif",
      Options{&opt::scene, &output, &classes, &method, &scale, &max_samples, &split, &merge, &min_share, &save_model} +
          opt::scene_reading +
          Options{&opt::encoding, &opt::majority, &opt::distance, &opt::preview, &opt::format, &opt::creation},
      run_cluster};
}

}  // namespace landsift::commands::cluster
