#include "geo/jobs/join.hpp"

#include "geo/core/text.hpp"
#include "geo/io/labels.hpp"
#include "geo/io/output/map_parts.hpp"

namespace geo::jobs {
namespace {

namespace fs = std::filesystem;

RasterResult refer_to_parts(Job& job, const JoinOptions& options) {
  options.output.format.check(true);
  const std::string staged = job.stage(options.output.path, Job::OutputKind::virtual_map);
  const io::MapParts parts(options.parts);
  parts.write_vrt(staged, fs::absolute(options.output.path).parent_path());
  return {.device = "cpu", .size = parts.layout().grid.size(), .bands = parts.layout().bands, .seconds = job.seconds()};
}

RasterResult copy_parts(Job& job, const JoinOptions& options) {
  MapWriter writer(job, options.output);
  const io::MapParts parts(options.parts);
  const std::string view = fs::path(writer.staged()).replace_extension(".vrt");
  parts.write_vrt(view, "");
  RasterResult result = writer.write("joining", *io::open_map(view, {}, job.warnings()), parts.layout());
  fs::remove(view);
  return result;
}

}  // namespace

bool JoinOptions::makes_vrt() const { return casefold(output.path).ends_with(".vrt"); }

RasterResult join_maps(Engine& engine, const JoinOptions& options) {
  return run_job(engine, "join", options.job, {options.parts}, [&](Job& job) {
    return options.makes_vrt() ? refer_to_parts(job, options) : copy_parts(job, options);
  });
}

}  // namespace geo::jobs
