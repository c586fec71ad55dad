#pragma once

// The options that several commands share for maps and images, their reports, and the files that they write.

#include "geo/commands/options/options.hpp"
#include "geo/jobs/mapping/mapping.hpp"
#include "geo/jobs/maps/class_maps.hpp"
#include "geo/jobs/reports/figures.hpp"

namespace geo::commands {

// What is read.
void add_map(Options& options, std::string& path);
void add_map_reading(Options& options, MapSpec& map);
/// For a command that takes a map of quantities too, after its legend.
void add_quantities(Options& options, bool& has_quantities);
void add_image(Options& options, ImageSpec& image);
void add_bands(Options& options, Words& bands);
void add_nodata(Options& options, std::optional<double>& nodata);
void add_beside(Options& options, BesideSpec& beside);
void add_zones(Options& options, ZoneSpec& zones, const std::string& layer_option = "layer");
Option& add_layer(Options& options, std::string& layer);
Option& add_model(Options& options, std::string& path);
void add_encoding(Options& options);
/// With the encoding.
void add_legend(Options& options, std::string& legend);

// What is mapped, and how it is cleaned.
void add_part(Options& options, MapOptions& map);
void add_majority(Options& options, MapRules& rules);
void add_cleaning(Options& options, MapRules& rules);
/// Makes it the side of a filter's window, or "none".
Option& as_filter_window(Option& option);

// What is written.
void add_format(Options& options, io::RasterFormat& format);
/// With its title.
Option& add_report(Options& options, Words& paths);
/// The distance and the preview.
void add_further_outputs(Options& options, MapFiles& files);

}  // namespace geo::commands
