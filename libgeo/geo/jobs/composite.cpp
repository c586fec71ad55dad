#include "geo/jobs/composite.hpp"

#include "geo/engine/cpu_backend.hpp"
#include "geo/features/step_json.hpp"
#include "geo/jobs/scenes/made_alike.hpp"

namespace geo::jobs {

CompositeResult composite(Engine& engine, const CompositeOptions& options) {
  SceneSpec scenes = options.scenes;
  scenes.gaps = Gaps::keep;
  return run_job(engine, "composite", options.job, scenes.inputs(), [&](Job& job) {
    ImageWriter writer(job, options.output);
    const OpenScene scene = open_scene(job, scenes);
    const RasterInfo& info = scene.info();
    scene.prepare_pass(info.grid.window(), false, job.budget());
    const auto add_warnings = [&] {
      if (scene.mask) scene.mask->report(job.warnings());
      if (!scene.series->summary().periods[0].gap_share)
        job.warnings().add("no pixel is clear on any date, so the composite is empty");
    };
    const io::RasterLayout layout{
        info.grid, info.grid.window(), info.bands, {{steps_key, steps_to_text(scene.raster->describe())}}};

    const RasterResult written = writer.write(*scene.raster, Identity(), cpu::backend(), layout, add_warnings);
    return CompositeResult{scene.summary({}), written};
  });
}

}  // namespace geo::jobs
