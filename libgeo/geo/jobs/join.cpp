#include "geo/jobs/join.hpp"

#include "geo/core/text.hpp"
#include "geo/engine/cpu_backend.hpp"
#include "geo/features/alike_warnings.hpp"
#include "geo/io/labels.hpp"
#include "geo/io/output/map_parts.hpp"
#include "geo/jobs/maps/map_mosaic.hpp"
#include "geo/platform/paths.hpp"

namespace geo::jobs {
namespace {

namespace fs = std::filesystem;

/// The windows of one map mostly have the same warnings, but for their figures.
void take_on_warnings(Job& job, const std::vector<std::string>& parts) {
  std::set<std::string> seen;
  AlikeWarnings all;
  for (const std::string& part : parts) {
    Warnings own;
    for (const std::string& text : io::read_warnings(part)) {
      if (seen.insert(text).second) own.add("{}", text);
    }
    all.add(part, own);
  }
  all.report(job.warnings());
}

/// Parts without a hash of their paths hold the paths themselves, which the whole must not pass on.
io::MapParts open_parts(Job& job, const std::vector<std::string>& paths) {
  take_on_warnings(job, paths);
  io::MapParts parts(paths);
  io::Metadata& settings = parts.layout().metadata;
  io::set_training_marks(settings, io::read_training_marks(paths[0]));
  if (settings.erase("LANDSIFT_PATHS_HASH") > 0) return parts;
  for (auto& [name, value] : settings) {
    if (name == "LANDSIFT_INDEX" || value.find_first_of(platform::separators) == std::string::npos) continue;
    std::vector<std::string> files = split(value, ",");
    std::ranges::transform(files, files.begin(), without_folders);
    value = join(files);
  }
  return parts;
}

RasterResult refer_to_parts(Job& job, const JoinOptions& options) {
  if (std::ranges::any_of(options.parts, io::is_remote))
    throw UsageError("a VRT would hold the addresses of parts that lie on a server; write a .tif");
  options.output.format.check(true);
  const std::string staged = job.stage(options.output.path, Job::OutputKind::virtual_map);
  io::MapParts parts = open_parts(job, options.parts);
  if (const auto warnings = job.warnings_to_write(); !warnings.empty())
    parts.layout().metadata[io::warnings_key] = io::to_lines(warnings);
  parts.write_vrt(staged, fs::absolute(options.output.path).parent_path().string());
  return {.device = "cpu", .size = parts.layout().grid.size(), .bands = parts.layout().bands, .seconds = job.seconds()};
}

RasterResult copy_parts(Job& job, const JoinOptions& options) {
  io::MapParts parts = open_parts(job, options.parts);
  const auto view_beside = [&](const std::string& staged) {
    const std::string view = staged + ".parts.vrt";
    parts.write_vrt(view, "");
    return view;
  };
  std::string view;
  RasterResult result;
  if (parts.has_classes()) {
    MapWriter writer(job, options.output);
    view = view_beside(writer.staged());
    result = writer.write("joining", *io::open_map(view, {}, job.warnings()), parts.layout());
    fs::remove(fs::path(view).replace_extension(".qml"));
  } else {
    ImageWriter writer(job, options.output);
    view = view_beside(writer.staged());
    const io::Image image(io::BandStack({view}), all_positions(parts.layout().bands.size()), {}, job.warnings());
    result = writer.write(image, Identity(), cpu::backend(), parts.layout());
  }
  fs::remove(view);
  return result;
}

RasterResult write_mosaic(Job& job, const JoinOptions& options) {
  if (options.makes_vrt()) throw UsageError("a VRT joins only the maps of classify --window; write a .tif");
  MapWriter writer(job, options.output);
  std::vector<MapSpec> maps;
  for (const std::string& path : options.parts) maps.push_back({path, options.legend, options.nodata});
  const MapMosaic mosaic(job, maps);
  return writer.write("joining", mosaic, map_layout(mosaic.info().grid, mosaic.legend()));
}

RasterResult join_any(Job& job, const JoinOptions& options) {
  if (std::ranges::none_of(options.parts, io::is_map_part)) return write_mosaic(job, options);
  if (!options.legend.empty() || options.nodata)
    throw UsageError("--legend and --nodata are for whole maps, not for those of classify --window");
  return options.makes_vrt() ? refer_to_parts(job, options) : copy_parts(job, options);
}

}  // namespace

bool JoinOptions::makes_vrt() const { return casefold(output.path).ends_with(".vrt"); }

RasterResult join_maps(Engine& engine, const JoinOptions& options) {
  return run_job(engine, "join", options.job, {options.parts, {}, {options.legend}},
                 [&](Job& job) { return join_any(job, options); });
}

}  // namespace geo::jobs
