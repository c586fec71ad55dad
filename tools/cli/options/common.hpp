#pragma once

#include "arguments.hpp"
#include "command.hpp"
#include "geo/core/limits.hpp"
#include "geo/jobs/job.hpp"

/// The options that several commands share.
namespace landsift::opt {

inline const Option device{.name = "device",
                           .kind = Kind::text,
                           .value_name = "auto|cpu|gpu|gpu:N",
                           .help = "Where to compute; auto takes whichever will finish first",
                           .fallback = "auto"};
inline const Option threads{.name = "threads",
                            .kind = Kind::integer,
                            .value_name = "N",
                            .help = "CPU threads; by default all that this process may use",
                            .minimum = 1,
                            .maximum = 1024};
inline const Option memory{
    .name = "memory",
    .kind = Kind::integer,
    .value_name = "MB",
    .help = "Memory for samples, tiles and caches, the model not counted; by default it fits the machine",
    .minimum = 1,
    .maximum = 1 << 24};
inline const Option tile{.name = "tile",
                         .kind = Kind::integer,
                         .value_name = "PIXELS",
                         .help = "Side of the tiles; it changes no result",
                         .minimum = 1,
                         .maximum = geo::limits::raster_side};
inline const Option seed{.name = "seed",
                         .kind = Kind::integer,
                         .value_name = "N",
                         .help = "Seed of whatever is random",
                         .fallback = "0",
                         .minimum = 0,
                         .maximum = 4294967295.0};
inline const Option overwrite{.name = "overwrite", .help = "Replace outputs that exist"};
inline const Option config{.name = "config",
                           .kind = Kind::file,
                           .value_name = "FILE",
                           .help = "Read options from lines of 'name = value'; the command line takes precedence"};
inline const Option json{.name = "json", .help = "Print one JSON object in place of the summary"};
inline const Option quiet{.name = "quiet", .letter = 'q', .help = "No progress and no summary"};

inline const Options every_command{&device, &threads, &memory, &tile, &seed, &overwrite, &config, &json, &quiet};

inline Option output(Kind kind, const std::string& help, bool required = true) {
  return {.name = "output", .letter = 'o', .kind = kind, .value_name = "FILE", .help = help, .required = required};
}

inline Option window_option(const std::string& name, const std::string& help, Arity arity = Arity::one) {
  return {.name = name,
          .kind = Kind::integer,
          .value_name = "N",
          .help = help,
          .choices = {"none"},
          .minimum = 3,
          .maximum = geo::limits::filter_window,
          .arity = arity,
          .odd = true};
}

inline const Option format{.name = "format",
                           .kind = Kind::choice,
                           .help = "Tiled GeoTIFF, or Cloud Optimized GeoTIFF",
                           .fallback = "gtiff",
                           .choices = {"gtiff", "cog"}};
inline const Option creation{.name = "co",
                             .kind = Kind::text,
                             .value_name = "NAME=VALUE",
                             .help = "A GDAL creation option for the rasters written",
                             .arity = Arity::repeated};

inline const Option title{.name = "title", .kind = Kind::text, .value_name = "TEXT", .help = "The title of the report"};

inline const Option allow{.name = "allow",
                          .kind = Kind::choice,
                          .help =
                              "Go on although many of a model's periods are empty, the values are far from its "
                              "samples, a DEM or an extra raster covers only a part, or acquisitions cannot be read",
                          .choices = {"gaps", "range", "partial", "damaged"},
                          .arity = Arity::list};

inline const Option map{.name = "map",
                        .kind = Kind::raster,
                        .value_name = "MAP",
                        .help = "A class map",
                        .positional = true,
                        .required = true};
inline const Option legend{
    .name = "legend",
    .kind = Kind::file,
    .value_name = "FILE|corine|nlcd|worldcover",
    .help = "Class names and colours: a CSV file (id,name,color), a QGIS .qml, or a built-in legend"};
inline const Option field{.name = "field",
                          .kind = Kind::field,
                          .value_name = "NAME",
                          .help = "The field that holds the classes, if there are several fields"};
inline const Option layer{
    .name = "layer", .kind = Kind::layer, .value_name = "NAME", .help = "The layer to read, if the file has several"};
inline const Option label_nodata{
    .name = "label-nodata",
    .kind = Kind::number,
    .value_name = "V|none",
    .help =
        "The value that means unlabelled; by default a raster's nodata value, or else a fill such as 255, or else 0",
    .choices = {"none"}};
inline const Option label_crs{.name = "label-crs",
                              .kind = Kind::crs,
                              .value_name = "CRS",
                              .help = "The CRS of points or polygons whose file has none, such as EPSG:4326"};

inline const Option xy{.name = "xy",
                       .kind = Kind::text,
                       .value_name = "X,Y",
                       .help = "The columns of a table that hold its coordinates, if their names do not tell"};
inline const Option where{.name = "where",
                          .kind = Kind::text,
                          .value_name = "SQL",
                          .help = "Keep only the features or rows that meet this condition, such as \"year = 2024\""};
inline const Option encoding{
    .name = "encoding",
    .kind = Kind::text,
    .value_name = "NAME",
    .help = "The encoding of CSV files, lists and shapefiles that are not UTF-8, such as windows-1252"};

inline const Option reclass{
    .name = "reclass",
    .kind = Kind::file,
    .value_name = "FILE",
    .help = "Merge, rename or drop the classes of labels and references as they are read, by a table as for reclass"};

inline const Options legend_reading{&legend, &encoding};
inline const Options label_reading =
    Options{&field, &layer, &where, &xy, &label_nodata, &label_crs, &reclass} + legend_reading;

}  // namespace landsift::opt

namespace landsift {

inline Options all_options(const Command& command) { return command.options + opt::every_command; }

/// Without the GPU, the cancel flag and the listener.
geo::EngineOptions engine_options(const Arguments& args);
jobs::JobOptions job_options(const Arguments& args);
/// `--format` and `--co`.
geo::io::RasterFormat raster_format(const Arguments& args);

}  // namespace landsift
