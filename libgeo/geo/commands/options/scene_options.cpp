#include "geo/commands/options/scene_options.hpp"

#include "geo/commands/options/map_options.hpp"
#include "geo/core/limits.hpp"
#include "geo/jobs/scenes/added_steps.hpp"

namespace geo::commands {
namespace {

Allowed allowed_by(const Words& words) {
  const auto has = [&](const char* word) { return std::ranges::count(words, word) > 0; };
  return {.gaps = has("gaps"), .range = has("range"), .partial = has("partial"), .damaged = has("damaged")};
}

}  // namespace

Option& add_scene(Options& options, SceneSpec& scene, const std::string& name) {
  return options
      .add(name, scene.files,
           fmt::format("Rasters whose bands are stacked in this order, or a product: its folder, archive, metadata or "
                       "STAC Item. With {}, any files or folders of dates",
                       option("period")))
      .is(Kind::raster)
      .positional(in_capitals(name))
      .takes(Arity::many)
      .read_as(InputRole::plain);
}

void add_list(Options& options, SceneSpec& scene) {
  options.add("list", scene.list, "A text file with a scene on each line").is(Kind::file);
}

void add_band_reading(Options& options, SceneSpec& scene) {
  io::SceneOptions& reading = scene.reading;
  options.begin_group("Bands");
  add_bands(options, scene.bands);
  options
      .add("band-scale", reading.scale, "The physical value is the stored value × S + O, whatever the scene declares")
      .value("S");
  options
      .add("band-offset", reading.offset,
           fmt::format("The O of {}, such as -0.1 for recent Sentinel-2 band files", option("band-scale")))
      .value("O");
  options
      .add("nodata", reading.nodata,
           "A value that is nodata, besides the files' own; with none, no fill is guessed, such as 0 in every band")
      .value("V|none")
      .or_word("none")
      .also([&](const Words& words) { reading.guesses_fills = words[0] != "none"; });
  options.begin_group("Masks");
  options.add("clouds", Kind::choice, "Whether to hide what a product's quality layer marks as cloud or shadow")
      .among({"hide", "keep"})
      .by_default("hide")
      .also([&](const Words& words) { reading.keep_clouds = words[0] == "keep"; });
  options
      .add("mask", reading.mask.path,
           "Use only the pixels where this raster is not 0, or inside these polygons; a * in its name stands for each "
           "acquisition's date")
      .is(Kind::raster_or_vector);
  options.add("mask-values", reading.mask.values,
              "Hide the pixels where the mask, or else the scene's own cloud layer, has these codes, such as 3,8,9");
  options
      .add("mask-bits", reading.mask.bits,
           "Hide the pixels where the mask has any of these bits set, counted from 0, such as 1,2,3")
      .value("BIT")
      .range(0, 31);
  options
      .add("mask-band", reading.mask.band,
           fmt::format("The mask's band, by number or name; without {}, a band of the scene, which is then no feature",
                       option("mask")))
      .value("BAND");
  options
      .add("mask-buffer", reading.mask.buffer, "Widen what clouds and a mask's codes hide by this much on every side")
      .value("PIXELS")
      .range(0, limits::mask_buffer)
      .also([&](const Words& /*words*/) { scene.gives_mask_buffer = true; });
  options.begin_group("Bands");
  options
      .add("allow", Kind::choice,
           "Go on although many of a model's periods are empty, the values are far from its samples, a DEM or an extra "
           "raster covers only a part, or acquisitions cannot be read")
      .among({"gaps", "range", "partial", "damaged"})
      .takes(Arity::list)
      .also([&](const Words& words) { options.job.allowed = allowed_by(words); });
}

void add_features_and_grid(Options& options, SceneSpec& scene) {
  SceneRecipe& recipe = scene.recipe;
  options.begin_group("Series");
  options
      .add("period", recipe.period,
           "Take the scenes as a series of dates, and composite them by all, month, quarter, year, or days such as 16d")
      .value("PERIOD")
      .suggests({"month", "quarter", "year", "all", "5d", "8d", "10d", "14d", "16d", "20d", "30d", "60d"})
      .essential();
  options.add("from", recipe.from, "The first day to use, such as 2018-03-01; by default that of the first acquisition")
      .value("DATE");
  options.add("to", recipe.to, "The last day to use; by default that of the last").value("DATE");
  options
      .add("statistic", recipe.statistics,
           "Of each period's clear values: median, the default, mean, min, max, stddev, first, last, count, or a "
           "percentile such as p10")
      .suggests({"median", "mean", "min", "max", "stddev", "first", "last", "count", "p10", "p25", "p75", "p90"});
  options.add("fill", recipe.fill, "Interpolate a period that has no clear value, as by default, or leave it nodata")
      .among({"linear", "none"});
  options.add("dates", scene.dates, "A text file with the date of each band of a stack, one to a line").is(Kind::file);
  options.begin_group("Further bands and the grid");
  options
      .add("index", recipe.indices,
           "Add ndvi, evi, savi, ndwi, mndwi, ndmi, nbr or ndbi, or a formula of the bands such as 'ratio=nir/red'; "
           "may be given again")
      .value("NAME[=FORMULA]")
      .suggests({"ndvi", "evi", "savi", "ndwi", "mndwi", "ndmi", "nbr", "ndbi"})
      .takes(Arity::repeated);
  for (const AddedStep* step : added_steps) {
    options.add(step->option, Kind::raster, step->help)
        .takes(step->may_repeat ? Arity::repeated : Arity::one)
        .read_as(step->is_overlay ? InputRole::overlay : InputRole::plain)
        .also([&recipe, step](const Words& paths) { recipe.added[step->option] = paths; });
  }
  options.add("grid", recipe.grid, "Work on this raster's grid; by default on one that covers all acquisitions")
      .is(Kind::raster)
      .read_as(InputRole::plain);
  options.add("crs", recipe.crs, "The grid's CRS, such as EPSG:3035").is(Kind::crs);
  options
      .add("resolution", recipe.resolution,
           "The side of the grid's pixels, in the units of its CRS; by default the finest")
      .is(Kind::number)
      .value("SIZE")
      .range(0);
  options.add("crop", recipe.crop, "Cut the grid to these polygons")
      .is(Kind::raster_or_vector)
      .read_as(InputRole::plain);
}

void add_scene_reading(Options& options, SceneSpec& scene) {
  options.begin_group("Series");
  add_list(options, scene);
  add_band_reading(options, scene);
  add_features_and_grid(options, scene);
}

std::vector<Option*> scene_reading_options(Options& options) {
  return options.in_groups({"Bands", "Masks", "Series", "Further bands and the grid"});
}

}  // namespace geo::commands
