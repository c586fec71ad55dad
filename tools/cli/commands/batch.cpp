#include "geo/jobs/batch.hpp"
#include "command.hpp"
#include "geo/commands/summary/summary.hpp"
#include "geo/core/text.hpp"
#include "geo/jobs/batch/summary.hpp"
#include "options/mapping.hpp"
#include "options/zones.hpp"

namespace landsift::commands::batch {
namespace {

const Option scenes{.name = "scene",
                    .kind = Kind::raster,
                    .value_name = "SCENE",
                    .help =
                        "Each is one scene: a multiband file, or a product's folder, archive, metadata or STAC Item; "
                        "for a series, an ItemCollection or a .txt list",
                    .arity = Arity::many,
                    .positional = true};
const Option shard{.name = "shard",
                   .kind = Kind::text,
                   .value_name = "I/N",
                   .help = "Do only every N-th scene, from the I-th on; I counts from 1"};

const Option out_dir{.name = "out-dir",
                     .kind = Kind::folder_output,
                     .value_name = "DIR",
                     .help = "Where the maps and the summary go",
                     .required = true};
const Option confidence{.name = "confidence", .help = "Write each map's confidence too, as NAME-confidence.tif"};
const Option preview{.name = "preview", .help = "Write a picture of each map too, as NAME-preview.png"};
const Option balance = opt::balance.with_help(opt::balance.help + "; by default the model's");

std::optional<jobs::Shard> given_shard(const Arguments& args) {
  if (!args.given(shard)) return std::nullopt;
  const std::vector<std::string> parts = geo::split(args.text(shard), "/");
  const auto whole = [&](int i) {
    return parts.size() == 2 ? geo::to_class_id(geo::parse_number(parts[i]).value_or(NAN)).value_or(0) : 0;
  };
  if (whole(0) < 1 || whole(0) > whole(1))
    throw geo::UsageError("--shard takes I/N with I from 1 to N, not '{}'", args.text(shard));
  return jobs::Shard{static_cast<std::size_t>(whole(0)), static_cast<std::size_t>(whole(1))};
}

Summary run_batch(geo::Engine& engine, const Arguments& args) {
  const jobs::BatchResult result = jobs::batch(
      engine, {job_options(args), scene_spec(args, scenes), given_shard(args), args.text(opt::model),
               args.text(opt::legend), args.text(balance), map_options(args, "").cleaning, given_search(args),
               raster_format(args), args.text(out_dir), args.given(confidence), args.given(preview), zone_spec(args)});
  using enum jobs::SceneOutcome::Status;
  const auto count = [&](jobs::SceneOutcome::Status status) {
    return std::ranges::count(result.scenes, status, &jobs::SceneOutcome::status);
  };
  Summary summary{{{"scenes", jobs::scenes_json(result.scenes)},
                   {"device", result.device},
                   {"seconds", {{"total", result.seconds}}}},
                  fmt::format("{} done, {} skipped, {} failed in {:.2f} s; the class areas are in {}\n", count(done),
                              count(skipped), count(failed), result.seconds, result.summary_csv)};
  for (const jobs::SceneOutcome& scene : result.scenes)
    summary.exit_status = std::max(summary.exit_status, static_cast<int>(scene.failure.kind));
  return summary;
}

}  // namespace

Command command() {
  return {"batch", "Classify many scenes with one model, skipping those that are up to date",
          "landsift batch scenes/*.tif --model landcover.model --out-dir maps",
          Options{&scenes, &opt::model, &out_dir, &shard} + opt::scene_reading + Options{&balance} + opt::map_cleaning +
              opt::legend_reading + Options{&opt::search, &confidence, &preview, &opt::format, &opt::creation} +
              opt::zone_reading,
          run_batch};
}

}  // namespace landsift::commands::batch
