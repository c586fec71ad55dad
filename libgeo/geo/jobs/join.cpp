#include "geo/jobs/join.hpp"

#include "geo/core/text.hpp"
#include "geo/io/labels.hpp"
#include "geo/io/output/map_parts.hpp"

namespace geo::jobs {
namespace {

namespace fs = std::filesystem;

class Copy final : public Kernel {
 public:
  /// The widest class id, and its reading.
  TileNeeds needs() const override { return {.bytes_per_pixel = sizeof(ClassId) + 1}; }
  Tile run(const Tile& input, const Window& /*output*/) const override { return input; }
};

StageSeconds copy_parts(Job& job, const io::MapParts& parts, const std::string& staged,
                        const io::RasterFormat& format) {
  const io::RasterLayout& layout = parts.layout();
  const std::string view = fs::path(staged).replace_extension(".vrt");
  parts.write_vrt(view, "");
  io::ClassMapWriter writer(staged, layout, format);
  const auto whole = io::open_map(view, {}, job.warnings());
  const std::size_t bytes = pixel_bytes(layout.bands);
  const StageSeconds stages = job.run(
      "joining", *whole, {whole->info(), layout.region, Copy(), bytes}, [&](const Tile& tile) { writer.write(tile); },
      format.scratch_bytes(bytes));
  writer.finish();
  fs::remove(view);
  return stages;
}

}  // namespace

bool JoinOptions::makes_vrt() const { return casefold(output.path).ends_with(".vrt"); }

RasterResult join_maps(Engine& engine, const JoinOptions& options) {
  return run_job(engine, "join", options.job, {options.parts}, [&](Job& job) {
    options.output.format.check(true, options.makes_vrt() ? "" : options.output.path);
    const std::string staged =
        job.stage(options.output.path, options.makes_vrt() ? Job::OutputKind::virtual_map : Job::OutputKind::class_map);
    const io::MapParts parts(options.parts);
    RasterResult result{"cpu", parts.layout().grid.size(), parts.layout().bands};
    if (options.makes_vrt()) {
      parts.write_vrt(staged, fs::absolute(options.output.path).parent_path());
    } else {
      result.stages = copy_parts(job, parts, staged, options.output.format);
    }
    result.seconds = job.seconds();
    return result;
  });
}

}  // namespace geo::jobs
