#include "geo/commands/parts.hpp"
#include "geo/features/step_json.hpp"
#include "geo/jobs/scenes/made_alike.hpp"

namespace geo::commands {
namespace {

struct CompositeCommand final : Command {
  SceneSpec scenes{.gaps = Gaps::keep, .writes_values = true};
  RasterOutput output;

  CompositeCommand()
      : Command({"composite", "Prepare", "Composite dates or tiles",
                 "Combine many dates, or tiles, into one raster without clouds",
                 "landsift composite S2?_MSIL2A_2024*.zip --period month -o cube.tif"}) {
    add_scene(options, scenes)
        .explain("Products, rasters, stacks of dates, NetCDF or Zarr cubes, STAC, or folders of any of those");
    add_output(output.path, Kind::raster_output, "The composite, with a band for each period, statistic and band");
    add_list(options, scenes);
    add_features_and_grid(options, scenes);
    options["period"].explain("all, month, quarter, year, or a number of days such as 16d").by_default("all");
    for (const char* name : {"from", "to", "statistic", "index", "crop"}) options[name].essential();
    add_band_reading(options, scenes);
    add_encoding(options);
    add_format(options, output.format);
  }

  Summary run(Job& job) const override {
    ImageWriter writer(job, output);
    const OpenScene scene = open_scene(job, scenes);
    const RasterInfo& info = scene.info();
    scene.prepare_pass(job, info.grid.window(), false);
    const auto add_warnings = [&] {
      if (scene.mask) scene.mask->report(job.warnings());
      if (!scene.series->summary().periods[0].gap_share)
        job.warnings().add("no pixel is clear on any date, so the composite is empty");
    };
    const io::RasterLayout layout{
        info.grid, info.grid.window(), info.bands, {{steps_key, steps_to_text(scene.raster->describe())}}};
    const RasterResult written = writer.write(*scene.raster, Identity(), scene.series->device(), layout, add_warnings);

    Summary summary = summarise_raster(output.path, written, describe_image(written));
    summarise_scene(summary, scene.summary({}));
    return summary;
  }
};

}  // namespace

std::unique_ptr<Command> make_composite() { return std::make_unique<CompositeCommand>(); }

}  // namespace geo::commands
