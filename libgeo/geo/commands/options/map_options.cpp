#include "geo/commands/options/map_options.hpp"

#include "geo/core/limits.hpp"

namespace geo::commands {

void add_encoding(Options& options) {
  options.add("encoding", options.job.encoding,
              "The encoding of CSV files, lists and shapefiles that are not UTF-8, such as windows-1252");
}

void add_legend(Options& options, std::string& legend) {
  options
      .add("legend", legend, "Class names and colours: a CSV file (id,name,color), a QGIS .qml, or a built-in legend")
      .is(Kind::file)
      .value("FILE|corine|nlcd|worldcover")
      .suggests({"corine", "nlcd", "worldcover"});
  add_encoding(options);
}

void add_nodata(Options& options, std::optional<double>& nodata) {
  options.add("nodata", nodata, "A value that is nodata, besides the files' own");
}

void add_map(Options& options, std::string& path) {
  options.add("map", path, "A class map").is(Kind::raster).positional("MAP").required().read_as(InputRole::overlay);
}

void add_map_reading(Options& options, MapSpec& map) {
  options.begin_group("Reading the map");
  add_nodata(options, map.nodata);
  add_legend(options, map.legend);
}

void add_quantities(Options& options, bool& has_quantities) {
  options["map"].help = "A map of classes, or of quantities such as estimate writes";
  options.add("quantities", has_quantities, "Take the map's values as measurements even if they are whole numbers")
      .excludes("legend", fmt::format("is for a map without classes, and so without a {}", option("legend")));
}

void add_image(Options& options, ImageSpec& image) {
  options.add("image", image.path, "A raster").is(Kind::raster).positional("IN").required();
}

void add_bands(Options& options, Words& bands) {
  options
      .add("bands", bands,
           "The bands to use, by number, name or range, such as 1-6 or red,nir; by default all but alpha and a Level-2 "
           "temperature")
      .is(Kind::band)
      .essential();
}

void add_format(Options& options, io::RasterFormat& format) {
  options.begin_group("Format");
  options.add("format", Kind::choice, "Tiled GeoTIFF, or Cloud Optimized GeoTIFF")
      .among({"gtiff", "cog"})
      .by_default("gtiff")
      .also([&](const Words& words) { format.cloud_optimised = words[0] == "cog"; });
  options.add("co", format.creation_options, "A GDAL creation option for the rasters written")
      .value("NAME=VALUE")
      .takes(Arity::repeated);
}

Option& add_report(Options& options, Words& paths) {
  Option& report = options.add("report", paths, "Write a report as .html, .csv, .json or .txt; may be given again");
  options.add("title", options.job.title, "The title of the report").value("TEXT");
  return report.is(Kind::file_output).takes(Arity::repeated).essential();
}

void add_beside(Options& options, BesideSpec& beside) {
  options.begin_group("A scene beside the map");
  options.add("beside", beside.files, "A scene to show beside the map: rasters whose bands are stacked, or a product")
      .is(Kind::raster)
      .value("SCENE")
      .takes(Arity::many)
      .essential();
  options
      .add("bands", beside.bands,
           "Its bands to show as red, green and blue, or one as grey; by default those of true colour, or else 3,2,1")
      .is(Kind::band)
      .needs({"beside"});
}

Option& add_layer(Options& options, std::string& layer) {
  return options.add("layer", layer, "The layer to read, if the file has several").is(Kind::layer);
}

void add_zones(Options& options, ZoneSpec& zones, const std::string& layer_option) {
  options.begin_group("Zones");
  options.add("zones", zones.path, "Polygons, in any CRS, in each of which to measure the classes; they may overlap")
      .is(Kind::raster_or_vector)
      .essential();
  options.add("zone-field", zones.field, "The field that names the zones; polygons of one name are one zone")
      .is(Kind::field)
      .needs({"zones"})
      .essential();
  zones.layer_option = layer_option;
  options.add(layer_option, zones.layer, "The layer of the zones, if their file has several")
      .is(Kind::layer)
      .needs({"zones"});
}

Option& add_model(Options& options, std::string& path) {
  return options.add("model", path, "A model from train, tune or cluster").is(Kind::file).essential();
}

void add_part(Options& options, MapOptions& map) {
  options.add("window", map.window, "Map only this part of the scene")
      .value("COL ROW WIDTH HEIGHT")
      .takes(Arity::fixed)
      .range(0, limits::raster_side);
  options.add("extent", map.extent, "Map only the box round these polygons; labels outside it still count")
      .is(Kind::raster_or_vector)
      .excludes("window", fmt::format("is in place of {}", option("window")));
}

Option& as_filter_window(Option& option) { return option.or_word("none").range(3, limits::filter_window).odd(); }

void add_majority(Options& options, MapRules& rules) {
  as_filter_window(options.add("majority", rules.majority, "Pass the map through a majority filter of this size"))
      .essential();
}

void add_cleaning(Options& options, MapRules& rules) {
  options.begin_group("Cleaning the map");
  add_majority(options, rules);
  options.add("reject-distance", rules.reject_distance, "Leave a pixel Unclassified beyond this distance")
      .value("D")
      .range(0);
  options
      .add("reject-level", rules.reject_level,
           "For max-likelihood and mahalanobis: leave a pixel Unclassified if less than this share of its class lies "
           "farther out, by chi-square; such as 0.01")
      .value("P")
      .range(0, 1);
  options.add("min-confidence", rules.min_confidence, "Leave a pixel Unclassified below this confidence")
      .value("P")
      .range(0, 1);
}

void add_further_outputs(Options& options, MapFiles& files) {
  options
      .add("distance", files.distance,
           fmt::format("Write the distance to the nearest sample, or to the winning class, after {}", option("scale")))
      .is(Kind::raster_output);
  options.add("preview", files.preview, "Write a picture of the map with its legend")
      .is(Kind::file_output)
      .value("FILE.png")
      .essential();
}

}  // namespace geo::commands
