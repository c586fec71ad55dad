#pragma once

// The options that make a scene's bands and grid from many files. None has a fallback, since a model may supply them.

#include "geo/features/scene_recipe.hpp"
#include "geo/jobs/scenes/added_steps.hpp"
#include "options/common.hpp"

namespace landsift {

namespace opt {

inline const Option list{
    .name = "list", .kind = Kind::file, .value_name = "FILE", .help = "A text file with a scene on each line"};

inline const Option period{
    .name = "period",
    .kind = Kind::text,
    .value_name = "PERIOD",
    .help =
        "Take the scenes as a series of dates, and composite them by all, month, quarter, year, or days such as 16d"};
inline const Option from{.name = "from",
                         .kind = Kind::text,
                         .value_name = "DATE",
                         .help = "The first day to use, such as 2018-03-01; by default that of the first acquisition"};
inline const Option to{
    .name = "to", .kind = Kind::text, .value_name = "DATE", .help = "The last day to use; by default that of the last"};
inline const Option statistic{.name = "statistic",
                              .kind = Kind::text,
                              .value_name = "NAME",
                              .help =
                                  "Of each period's clear values: median, the default, mean, min, max, stddev, first, "
                                  "last, count, or a percentile such as p10",
                              .arity = Arity::list};
inline const Option fill{.name = "fill",
                         .kind = Kind::choice,
                         .help = "Interpolate a period that has no clear value, as by default, or leave it nodata",
                         .choices = {"linear", "none"}};
inline const Option dates{.name = "dates",
                          .kind = Kind::file,
                          .value_name = "FILE",
                          .help = "A text file with the date of each band of a stack, one to a line"};
/// These follow `period`.
inline const Options compositing{&from, &to, &statistic, &fill, &dates};

inline const Option index{.name = "index",
                          .kind = Kind::text,
                          .value_name = "NAME[=FORMULA]",
                          .help =
                              "Add ndvi, evi, savi, ndwi, mndwi, ndmi, nbr or ndbi, or a formula of the bands such as "
                              "'ratio=nir/red'; may be given again",
                          .arity = Arity::repeated};
inline const std::vector<Option> added = [] {
  std::vector<Option> options;
  for (const jobs::AddedStep* step : jobs::added_steps)
    options.push_back({.name = step->option,
                       .kind = Kind::raster,
                       .value_name = "FILE",
                       .help = step->help,
                       .arity = step->may_repeat ? Arity::repeated : Arity::one});
  return options;
}();

inline const Option grid{.name = "grid",
                         .kind = Kind::raster,
                         .value_name = "FILE",
                         .help = "Work on this raster's grid; by default on one that covers all acquisitions"};
inline const Option crs{
    .name = "crs", .kind = Kind::crs, .value_name = "CRS", .help = "The grid's CRS, such as EPSG:3035"};
inline const Option resolution{.name = "resolution",
                               .kind = Kind::number,
                               .value_name = "SIZE",
                               .help = "The side of the grid's pixels, in the units of its CRS; by default the finest",
                               .minimum = 0};
inline const Option crop{
    .name = "crop", .kind = Kind::raster_or_vector, .value_name = "FILE", .help = "Cut the grid to these polygons"};
inline const Options features_and_grid = Options{&index} + addresses(added) + Options{&grid, &crs, &resolution, &crop};

inline const Options scene_recipe = Options{&period} + compositing + features_and_grid;

}  // namespace opt

inline geo::SceneRecipe scene_recipe(const Arguments& args) {
  geo::StepSettings added;
  for (const Option& option : opt::added) {
    if (args.given(option)) added[option.name] = args.texts(option);
  }
  return {args.text(opt::period),
          args.text(opt::from),
          args.text(opt::to),
          args.texts(opt::statistic),
          args.text(opt::fill),
          args.texts(opt::index),
          added,
          args.text(opt::grid),
          args.text(opt::crs),
          args.text(opt::resolution),
          args.text(opt::crop)};
}

}  // namespace landsift
