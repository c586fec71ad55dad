#include "geo/commands/parts.hpp"
#include "geo/engine/cpu_backend.hpp"
#include "geo/features/alike_warnings.hpp"
#include "geo/io/labels.hpp"
#include "geo/io/library.hpp"
#include "geo/io/output/map_parts.hpp"
#include "geo/jobs/maps/map_mosaic.hpp"
#include "geo/platform/paths.hpp"

namespace geo::commands {
namespace {

struct JoinCommand final : Command {
  Words parts;
  RasterOutput output;
  MapSpec whole_maps;  ///< how to read those

  JoinCommand()
      : Command({"join", "Maps", "Join maps", "Put the windows of a map, or whole maps, together",
                 "landsift join parts/*.tif --format COG -o map.tif"}) {
    options
        .add("part", parts,
             fmt::format("Maps from {} that together fill a rectangle; or whole maps with one legend, of which the "
                         "first wins where they overlap",
                         option("window")))
        .is(Kind::raster)
        .positional("MAP")
        .takes(Arity::many)
        .required();
    add_output(output.path, Kind::raster_output, "The whole map; a .vrt only refers to the parts");
    add_format(options, output.format);
    add_map_reading(options, whole_maps);
  }

  bool makes_vrt() const { return ending_of(output.path) == ".vrt"; }

  void check() override {
    for (const Option* known : options.in_groups({"Format"})) {
      if (makes_vrt() && known->is_given) throw UsageError("{} is not for a VRT", known->spelling());
    }
  }

  Summary run(Job& job) const override;
};

namespace fs = std::filesystem;

/// The windows of one map mostly have the same warnings, but for their figures.
void take_on_warnings(Job& job, const std::vector<std::string>& parts) {
  std::set<std::string> seen;
  AlikeWarnings all;
  for (const std::string& part : parts) {
    Warnings warnings;
    for (const std::string& text : io::read_warnings(part)) {
      if (seen.insert(text).second) warnings.add("{}", text);
    }
    all.add(part, warnings);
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

RasterResult refer_to_parts(Job& job, const JoinCommand& call) {
  if (std::ranges::any_of(call.parts, io::is_remote))
    throw UsageError("a VRT would hold the addresses of parts that lie on a server; write a .tif");
  call.output.format.check(true);
  const std::string staged = job.stage(call.output.path, Job::OutputKind::virtual_map);
  io::MapParts parts = open_parts(job, call.parts);
  if (const auto warnings = job.warnings_to_write(); !warnings.empty())
    parts.layout().metadata[io::warnings_key] = io::to_lines(warnings);
  parts.write_vrt(staged, fs::absolute(call.output.path).parent_path().string());
  return {.device = "cpu", .size = parts.layout().grid.size(), .bands = parts.layout().bands};
}

RasterResult copy_parts(Job& job, const JoinCommand& call) {
  io::MapParts parts = open_parts(job, call.parts);
  const auto view_beside = [&](const std::string& staged) {
    std::string view = staged + ".parts.vrt";
    parts.write_vrt(view, "");
    return view;
  };
  std::string view;
  RasterResult result;
  if (parts.has_classes()) {
    MapWriter writer(job, call.output);
    view = view_beside(writer.staged());
    result = writer.write("joining", *io::open_map(view, {}, job.warnings()), parts.layout());
    fs::remove(fs::path(view).replace_extension(".qml"));
  } else {
    ImageWriter writer(job, call.output);
    view = view_beside(writer.staged());
    const io::Image image(io::BandStack({view}), all_positions(parts.layout().bands.size()), {}, job.warnings());
    result = writer.write(image, Identity(), cpu::backend(), parts.layout());
  }
  fs::remove(view);
  return result;
}

RasterResult write_mosaic(Job& job, const JoinCommand& call) {
  if (call.makes_vrt()) throw UsageError("a VRT joins only the maps of classify {}; write a .tif", option("window"));
  MapWriter writer(job, call.output);
  std::vector<MapSpec> maps;
  for (const std::string& path : call.parts) maps.push_back({path, call.whole_maps.legend, call.whole_maps.nodata});
  const MapMosaic mosaic(job, maps);
  return writer.write("joining", mosaic, map_layout(mosaic.info().grid, mosaic.legend()));
}

RasterResult join_any(Job& job, const JoinCommand& call) {
  if (std::ranges::none_of(call.parts, io::is_map_part)) return write_mosaic(job, call);
  if (!call.whole_maps.legend.empty() || call.whole_maps.nodata)
    throw UsageError("{} and {} are for whole maps, not for those of classify {}", option("legend"), option("nodata"),
                     option("window"));
  return call.makes_vrt() ? refer_to_parts(job, call) : copy_parts(job, call);
}

Summary JoinCommand::run(Job& job) const {
  const RasterResult result = join_any(job, *this);
  return summarise_raster(output.path, result, fmt::format("{} × {} pixels", result.size.width, result.size.height));
}

}  // namespace

std::unique_ptr<Command> make_join() { return std::make_unique<JoinCommand>(); }

}  // namespace geo::commands
